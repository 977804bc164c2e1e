"""Finds the question that decides between close hypotheses with different outcomes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from referee.assist.camera.config import FOLLOWER, SEARCH
from referee.assist.camera.inference.beam_search import UserAnswer
from referee.assist.camera.inference.hypothesis import Assumption, ExplainedObservation, Hypothesis
from referee.assist.camera.observations import Observation, PileObservation, sorted_cards
from referee.assist.camera.questions import Answer, Question
from referee.rules.model.cards import labels
from referee.rules.model.moves import Discard, Drop, HandMove, Hit, LaySpread, Reveal, cards_in_move
from referee.rules.model.state import Match
from referee.rules.play.card_locations import cards_in_spreads

_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"


class Ambiguities:
    """The questions of one hand. One that goes unanswered is dropped once nobody could remember."""

    def __init__(self, observations: Mapping[int, Observation]) -> None:
        self._observations = observations
        self.answers: dict[int, UserAnswer] = {}
        self.asked: list[int] = []
        """The observations that were asked about in the middle of play, oldest first."""
        self._dropped: set[int] = set()

    def question(
        self, match: Match, best: Hypothesis, hypotheses: Sequence[Hypothesis], now: float
    ) -> Question | None:
        own = {each.observation_id: each for each in best.interpretations()}
        current = self._still_open(best)
        self._dropped |= {*self.asked} - current - self.answers.keys()
        found = {
            observation_id: question
            for observation_id, question in (
                *self._unreadable(match, best, now),
                *self._disputed(match, best, hypotheses, now),
            )[::-1]
            if observation_id in current and observation_id not in self.answers
        }
        if not found:
            return None
        subject = max(found, key=lambda each: self._priority(own[each], best))
        if subject not in self.asked and not best.has_stopped:
            self.asked.append(subject)
        return found[subject]

    def _still_open(self, best: Hypothesis) -> set[int]:
        """Returns the observations that can be asked about. Once play stops, those are the last few."""
        if best.has_stopped:
            steps = [(before, each) for before, each, _ in best.steps() if each.player is not None]
            shown = [
                each
                for before, each in steps
                if before.has_stopped or (before.hand and before.hand.dropper is not None)
            ]
            return {each.observation_id for _, each in steps[: len(shown) + 1]}
        return {
            each.observation_id
            for each in best.interpretations()
            if not isinstance(self._observations[each.observation_id], PileObservation)
            or _discards_since(each.observation_id, best) <= FOLLOWER.max_discards_ago
        }

    def _priority(self, own: ExplainedObservation, best: Hypothesis) -> tuple[object, ...]:
        observation = self._observations[own.observation_id]
        is_clear = not isinstance(observation, PileObservation) or (
            observation.face.fresh and observation.face.is_certain
        )
        order = -observation.timestamp if best.has_stopped else observation.timestamp
        return self.asked[-1:] == [observation.id], is_clear, order

    def _unreadable(self, match: Match, best: Hypothesis, now: float) -> Iterator[tuple[int, Question]]:
        for each in best.interpretations():
            key, seconds = each.observation_id, now - self._observations[each.observation_id].timestamp
            if each.is_partial_spread:
                text = "The camera can only read two cards of a spread. Show every corner, or tap it in."
                yield key, Question(text, {"It's not a spread": UserAnswer(key, None)})
            elif "joker" in each.assumptions and (best.is_over or seconds >= FOLLOWER.joker_delay_seconds):
                yield key, _ask_if("joker", each, match, is_likely=True)

    def _disputed(
        self, match: Match, best: Hypothesis, hypotheses: Sequence[Hypothesis], now: float
    ) -> Iterator[tuple[int, Question]]:
        own = {each.observation_id: each for each in best.interpretations()}
        for rival in hypotheses:
            if rival.cost > best.cost + FOLLOWER.close_cost or _outcome(rival) == _outcome(best):
                continue
            pairs = [(own[each.observation_id], each) for each in rival.interpretations()]
            pairs = [(ours, theirs) for ours, theirs in pairs if _differs(ours, theirs)]
            if not pairs or (
                not best.has_stopped and self._dropped & {each.observation_id for each, _ in pairs}
            ):
                continue
            # The next move often settles it, but an ending may be confirmed at once.
            since = self._observations[pairs[-1][0].observation_id].timestamp
            has_moved_on = best.has_stopped or any(
                each.player is not None
                and self._observations[key].timestamp > since + SEARCH.min_turn_seconds / 2
                for key, each in own.items()
            )
            delay = FOLLOWER.question_delay_seconds if has_moved_on else FOLLOWER.next_move_seconds
            if best.is_over or now - since >= delay:
                for ours, theirs in pairs:
                    yield ours.observation_id, self._ask_between(ours, theirs, match, best)

    def _ask_between(
        self, ours: ExplainedObservation, theirs: ExplainedObservation, match: Match, best: Hypothesis
    ) -> Question:
        key = ours.observation_id
        if isinstance(self._observations[key], PileObservation):
            action = _describe_discard(_discards_since(key, best))
        else:
            action = _describe_play(_disputed_moves(ours, theirs), match, _shown_before(key, best))
        if ours.player != theirs.player and "stock_out" not in ours.assumptions ^ theirs.assumptions:
            return Question(f"Who {action}?", _player_answers(key, match, ours.player, theirs.player))
        assumption = min(ours.assumptions ^ theirs.assumptions)
        is_likely = assumption in ours.assumptions
        return _ask_if(assumption, ours if is_likely else theirs, match, is_likely, action)


def ask_about_undone(undone: ExplainedObservation, match: Match) -> Question:
    """Asks about a play that was undone but is still on the table."""
    text = f"Who {_describe_play(undone.moves, match)}? That was undone, but it's still on the table."
    return Question(text, _player_answers(undone.observation_id, match, undone.player))


def _outcome(hypothesis: Hypothesis) -> object:
    """Returns the parts of the state that are worth a question."""
    hand = hypothesis.hand
    if hand is None:
        return None
    if hypothesis.is_over:
        result = hypothesis.match.finished[-1].result
        return result.winners, result.points, result.payments, result.ending == "caught"
    seats = tuple((seat.wait, seat.count) for seat in hand.seats.values())
    return hand.turn, hand.dropper, seats, sorted(laid.owner for laid in hand.spreads)


def _differs(one: ExplainedObservation, other: ExplainedObservation) -> bool:
    return (one.player, one.assumptions) != (other.player, other.assumptions)


def _disputed_moves(ours: ExplainedObservation, theirs: ExplainedObservation) -> Sequence[HandMove]:
    """Leaves out any move that both have, as when only one of two hits is in doubt."""
    return [move for move in ours.moves if move not in theirs.moves] or theirs.moves or ours.moves


def _discards_since(observation_id: int, best: Hypothesis) -> int:
    """Returns how many discards followed, whether or not they were seen."""
    later = [*takewhile(lambda step: step[1].observation_id != observation_id, best.steps())]
    earlier = later[-1][0] if later else best
    return sum(isinstance(move, Discard) for move in best.moves) - sum(
        isinstance(move, Discard) for move in earlier.moves
    )


def _shown_before(observation_id: int, best: Hypothesis) -> int:
    before = next(before for before, each, _ in best.steps() if each.observation_id == observation_id)
    return sum(isinstance(move, Reveal) for move in before.moves)


def _describe_discard(since: int) -> str:
    if since > 1:
        return f"put a card on the pile {since} discards before the last"
    return f"put the {'next-to-last' if since else 'last'} card on the pile"


def _describe_play(moves: Sequence[HandMove], match: Match, shown_before: int = 0) -> str:
    played = [move for move in moves if isinstance(move, Hit | LaySpread)]
    if any(isinstance(move, Drop) for move in moves):
        return "dropped"
    if not played:
        return f"showed their hand {_ORDINALS[shown_before]}" if moves else "just put cards down"
    entered = cards_in_spreads(match.hand)
    named = labels(sorted_cards(card for move in played for card in cards_in_move(move) if card in entered))
    if isinstance(played[0], Hit):
        return f"hit {named or 'a spread just now'}"
    return f"laid down {named or 'that spread'}"


def _ask_if(
    assumption: Assumption, assumed: ExplainedObservation, match: Match, is_likely: bool, action: str = ""
) -> Question:
    assert assumed.player is not None
    name = match.name(assumed.player)
    text = {
        "unseen_round": f"Did the camera miss a whole round before {name} {action}?",
        "joker": f"Is there a joker in the cards that {name} put down?",
        "stock_out": "Did the deck run out, with nobody dropping?",
        "short_hand": f"{name} showed one card fewer than the camera counted. Is that the whole hand?",
    }[assumption]
    answers = (is_likely, not is_likely)
    return Question(
        text,
        {
            "Yes" if each else "No": UserAnswer(assumed.observation_id, assumed.player, assumption, each)
            for each in answers
        },
    )


def _player_answers(observation_id: int, match: Match, *likeliest: int | None) -> dict[str, Answer]:
    players = *likeliest, *match.order, None
    return {
        "Nobody" if each is None else match.name(each): UserAnswer(observation_id, each) for each in players
    }
