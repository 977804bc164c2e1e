"""Chooses which observation to ask about: one that close hypotheses with different outcomes disagree on."""

from collections.abc import Iterator, Mapping, Sequence

from referee.assist.camera import move_questions
from referee.assist.camera.config import FOLLOWER, SEARCH
from referee.assist.camera.hand_search import HandSearch
from referee.assist.camera.inference.hypothesis import ExplainedObservation, Hypothesis
from referee.assist.camera.observations import Observation, PileObservation
from referee.assist.camera.questions import Question
from referee.rules.model.state import Match

_Questions = Iterator[tuple[int, Question]]


class Ambiguities:
    """The questions of one hand. One that goes unanswered is dropped once nobody could remember."""

    def __init__(self, observations: Mapping[int, Observation], search: HandSearch) -> None:
        self._observations, self._search = observations, search
        self.asked: list[int] = []
        """The observations that were asked about in the middle of play, oldest first."""
        self._disputed_since: dict[int, float] = {}
        """When each open dispute arose, by the first observation that it is about."""

    def question(self, match: Match, now: float) -> Question | None:
        best = self._search.best
        found: dict[int, Question] = {}
        for key, question in (*self._unreadable(match, best, now), *self._disputed(match, best, now)):
            if key not in self._search.answers and self._is_fresh_in_mind(key, best):
                found.setdefault(key, question)
        if not found:
            return None
        subject = max(found, key=lambda key: self._priority(self._observations[key], best))
        if subject not in self.asked and not best.has_stopped:
            self.asked.append(subject)
        return found[subject]

    def _is_fresh_in_mind(self, key: int, best: Hypothesis) -> bool:
        """Once play has stopped, only the drop, the shown hands and the last move are."""
        if best.has_stopped:
            in_play = (each for before, each, _ in best.steps() if not before.is_ending)
            last = next((each.observation_id for each in in_play if each.player is not None), None)
            return key == last or best.before(key).is_ending
        is_discard = isinstance(self._observations[key], PileObservation)
        return not is_discard or best.discards_since(key) <= 1  # Only the last two are easy to ask about.

    def _priority(self, observation: Observation, best: Hypothesis) -> tuple[bool, bool, float]:
        """The open question stays. Next is the latest clear move, or the first of a showdown."""
        face = observation.face if isinstance(observation, PileObservation) else None
        is_clear = face is None or (face.fresh and face.is_certain)
        order = -observation.timestamp if best.has_stopped else observation.timestamp
        return self.asked[-1:] == [observation.id], is_clear, order

    def _unreadable(self, match: Match, best: Hypothesis, now: float) -> _Questions:
        for each in best.interpretations():
            key, seconds = each.observation_id, now - self._observations[each.observation_id].timestamp
            if each.is_partial_spread:
                yield key, move_questions.ask_for_third_card(key)
            elif "joker" in each.assumptions and (best.is_over or seconds >= FOLLOWER.joker_delay_seconds):
                yield key, move_questions.ask_if("joker", each, match, is_likely=True)

    def _disputed(self, match: Match, best: Hypothesis, now: float) -> _Questions:
        own = {each.observation_id: each for each in best.interpretations()}
        earlier, self._disputed_since = self._disputed_since, {}
        for rival in self._search.hypotheses:
            if rival.cost > best.cost + FOLLOWER.close_cost or _outcome(rival) == _outcome(best):
                continue
            other = {each.observation_id: each for each in rival.interpretations()}
            other = {key: each for key, each in other.items() if _differs(each, own[key])}
            # That a hand of a whole showdown might be no hand at all is for the warning and the offer to say.
            is_moot = all(each.player is None and best.before(key).has_stopped for key, each in other.items())
            if not other or (best.is_over and is_moot):
                continue
            self._disputed_since[min(other)] = earlier.get(min(other), now)
            for key, theirs in other.items() if self._is_due([*other], best, now) else ():
                yield key, move_questions.ask_between(own[key], theirs, self._observations[key], match, best)

    def _is_due(self, disputed: Sequence[int], best: Hypothesis, now: float) -> bool:
        """An ending may be confirmed at once. In play, the next move often settles a dispute."""
        since = min(self._observations[key].timestamp for key in disputed)
        is_lasting = now - self._disputed_since[min(disputed)] >= FOLLOWER.dispute_seconds
        if not (is_lasting or best.is_over or {*disputed} & {*self.asked}):
            return False
        if best.has_stopped:
            return best.is_over or now - since >= FOLLOWER.question_delay_seconds
        unanswered = {*disputed} & {*self.asked} - self._search.answers.keys()
        if not all(self._is_fresh_in_mind(key, best) for key in unanswered):
            return False
        played = (
            self._observations[each.observation_id]
            for each in best.interpretations()
            if each.player is not None
        )
        has_moved_on = any(each.timestamp - since > SEARCH.just_after_seconds for each in played)
        return now - since >= (
            FOLLOWER.question_delay_seconds if has_moved_on else FOLLOWER.next_move_seconds
        )


def _differs(one: ExplainedObservation, other: ExplainedObservation) -> bool:
    return (one.player, one.assumptions) != (other.player, other.assumptions)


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
