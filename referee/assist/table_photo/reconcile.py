"""Finds the spreads and hits in a photo of the table that nobody tapped in, and builds the step for them.

It asks whether the turn is right and who played each card. It asks when only if that changes a wait, a card
count, or whether the current player has drawn. It is stateless: call it again with one more answer.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import TypeVar

from msgspec import Struct

from card_vision import Reading, SeenCard
from referee.assist import edit_moves
from referee.assist.camera.follower_output import TableQuestion
from referee.assist.table_photo import play_timing
from referee.assist.table_photo.card_groups import GroupContents, analyze_group
from referee.assist.table_photo.play_timing import (
    Outcomes,
    Schedule,
    Script,
    Slot,
    Timings,
    UntappedPlay,
)
from referee.rules.messages.reasons import explain, winner_line
from referee.rules.model.cards import Card, Cards, labels
from referee.rules.model.moves import Discard, Move
from referee.rules.model.spreads import MIN_SPREAD_SIZE, find_spreads, is_spread
from referee.rules.model.state import Hand, Match
from referee.rules.play import guards
from referee.rules.play.decide import decide
from referee.rules.refusals import Invalid, Refusal, WrongPhase

MAX_MISSED_ROUNDS = 10
"""How far ahead the players can say that the hand is, in rounds."""
MAX_HIT_CHOICES = 6
"""If a spread could have been hit in more ways, its hits are asked for one at a time."""

_RECENT_TURNS = ("Just now, on this turn", "On their last turn")
_TOO_MANY = "With those answers, someone laid down more cards than they had."

Option = TypeVar("Option")


class Reconciliation(Struct, frozen=True):
    """Either a question, or the step to enter, which is empty if there is nothing to enter."""

    question: TableQuestion | None = None
    step: tuple[Move, ...] = ()
    found: tuple[str, ...] = ()
    """A sentence for each new spread and hit whose player is known, and finally one for the result."""
    problems: tuple[str, ...] = ()
    """A sentence for each thing in the photo that cannot be entered."""
    ending: str | None = None
    """Who wins, if the step ends the hand."""


class _Unanswered(Exception):
    def __init__(self, question: TableQuestion) -> None:
        self.question = question


class _Mismatch(Exception):
    """The photo and the answers contradict the hand."""


def read_groups(reading: Reading, match: Match) -> tuple[Cards, ...]:
    """Returns the photo's groups of cards. A doubtful card takes the name that makes its group a spread."""
    hand = guards.require_hand(match, "playing")
    names = {seen.card: _names(seen, match.rules.cards) for seen in reading.cards}
    found = []
    for group in reading.groups:
        read = tuple(dict.fromkeys(names[card][0] for card in group.cards))
        others = {names[card][0]: names[card][1:] for card in group.cards}
        candidates = [read] + [
            (*read[:place], name, *read[place + 1 :])
            for place, card in enumerate(read)
            for name in others[card]
            if name not in read
        ]
        found.append(next((cards for cards in candidates if _fits(analyze_group(match, hand, cards))), read))
    return tuple(cards for cards in found if len(cards) > 1)


def _names(seen: SeenCard, deck: Cards) -> Cards:
    """Returns the card's possible names. If none is in the deck it keeps its own, to be refused visibly."""
    names = (seen.card, *(seen.alternatives if seen.doubtful or seen.card not in deck else ()))
    return tuple(Card(name, jokers=True) for name in names if name in deck) or (Card(seen.card, jokers=True),)


def _fits(contents: GroupContents) -> bool:
    return not (contents.is_loose or contents.problems)


def reconcile_photo(match: Match, groups: Sequence[Cards], answers: Sequence[int] = ()) -> Reconciliation:
    """Returns the next question, or the step. `answers` has the index chosen for each question so far."""
    hand = guards.require_hand(match, "playing")
    contents = {cards: analyze_group(match, hand, cards) for cards in groups}
    is_new = any(each.spreads or each.hits for each in contents.values())
    problems = [problem for each in contents.values() for problem in each.problems]
    problems += [
        f"{len(cards)} cards next to each other were skipped, because they don't make a spread."
        for cards, each in contents.items()
        if each.is_loose
        and len(cards) >= MIN_SPREAD_SIZE
        and (not is_new or find_spreads(cards, match.rules))
    ]
    if not is_new:
        return Reconciliation(problems=tuple(problems))
    interview = _Interview(match, answers)
    try:
        after = interview.run(hand, list(contents.values()))
    except _Unanswered as unanswered:
        return Reconciliation(unanswered.question, found=tuple(interview.found))
    except _Mismatch as mismatch:
        problem = f"The photo doesn't match the moves so far. {mismatch}"
        return Reconciliation(found=tuple(interview.found), problems=(problem, *problems))
    except play_timing.SearchTooLarge:
        return Reconciliation(
            problems=("That's too many new plays for one photo. Tap some in and try again.",)
        )
    if not interview.found:
        return Reconciliation(problems=tuple(problems))
    played = after.hand or after.finished[-1].play
    assert played is not None
    step = tuple(edit_moves.step_to_reach(hand, played.moves))
    ending = None if after.hand else winner_line(after.finished[-1].result, after.names)
    return Reconciliation(None, step, (*interview.found, _summary(after)), tuple(problems), ending)


def _summary(match: Match) -> str:
    if match.hand is None:
        return explain(match.finished[-1].result, match.names)
    return f"{match.name(match.hand.current_player)} is up" + (" and has drawn." if match.hand.drawn else ".")


class _Interview:
    """Asks the questions in order, and raises `_Unanswered` at the first that has no answer yet."""

    def __init__(self, match: Match, answers: Sequence[int]) -> None:
        self._match, self._answers, self._asked = match, answers, 0
        self.found: list[str] = []

    def run(self, hand: Hand, contents: Sequence[GroupContents]) -> Match:
        """Returns the match with the photo's plays in it."""
        match, script = self._match, play_timing.build_script(self._match, self._ask_turn(hand))
        schedule: dict[Slot, list[UntappedPlay]] = defaultdict(list)
        # A play changes no wait but that of the spread's owner, so each owner is searched alone.
        for plays in self._ask_players(hand, contents).values():
            for slot, placed in self._ask_times(script, plays, has_drawn=script[-1] in schedule).items():
                schedule[slot] += placed
        try:
            return play_timing.replay(match, script, schedule)
        except WrongPhase as refusal:
            raise _Mismatch(_TOO_MANY) from refusal
        except Refusal as refusal:
            raise _Mismatch(refusal) from refusal

    def _ask(self, text: str, options: Mapping[str, Option]) -> Option:
        if len(options) == 1:
            return next(iter(options.values()))
        number, self._asked = self._asked, self._asked + 1
        if number >= len(self._answers):
            raise _Unanswered(TableQuestion(number, text, tuple(options), stops_play=True))
        if not 0 <= self._answers[number] < len(options):
            raise Invalid("answers", f"“{text}” has no answer {self._answers[number]}.")
        return list(options.values())[self._answers[number]]

    def _ask_turn(self, hand: Hand) -> Hand:
        """Returns the hand with any turns that were played and not tapped in."""
        match, seats = self._match, len(self._match.order)
        later: dict[str, dict[str, Hand]] = defaultdict(dict)
        current, turn = match, hand.current_player
        for _ in range(MAX_MISSED_ROUNDS * seats):
            current = decide(current, [Discard(turn)]).match
            if current.hand is None or current.hand.turn is None:
                break
            turn = current.hand.turn
            later[match.name(turn)][f"Round {current.hand.turns_passed // seats + 1}"] = current.hand
        options = {"Yes": 0, "No, more turns were played": 1, "No, fewer turns were played": -1}
        text = f"Is it {match.name(hand.current_player)}'s turn, in round {hand.turns_passed // seats + 1}?"
        missed = self._ask(text, {label: sign for label, sign in options.items() if later or sign < 1})
        if missed < 0:
            raise _Mismatch("Undo the extra turns and take another photo.")
        return self._ask("Which round is it?", self._ask("Whose turn is it?", later)) if missed else hand

    def _ask_players(self, hand: Hand, contents: Sequence[GroupContents]) -> dict[int, list[UntappedPlay]]:
        """Returns the new plays, by the owner of the spread."""
        plays: dict[int, list[UntappedPlay]] = defaultdict(list)
        targets = dict(zip(hand.spreads, play_timing.first_cards(hand), strict=True))
        for group in contents:
            for laid, card in group.hits:
                plays[laid.owner] += self._ask_hitter(card, targets[laid])
            for cards in group.spreads:
                shown = labels(cards)
                text = (
                    f"Who spread {shown}?" if len(cards) == MIN_SPREAD_SIZE else f"Whose spread is {shown}?"
                )
                if (owner := self._ask_player(text, "Nobody, it's not a spread")) is None:
                    continue
                first = self._ask_first_cards(cards)
                self.found.append(f"{self._match.name(owner)} spread {labels(first)}.")
                plays[owner].append(UntappedPlay(owner, first))
                for card in (card for card in cards if card not in first):
                    plays[owner] += self._ask_hitter(card, first[0])
        return plays

    def _ask_player(self, text: str, nobody: str) -> int | None:
        players: dict[str, int | None] = {self._match.name(player): player for player in self._match.order}
        return self._ask(text, players | {nobody: None})

    def _ask_hitter(self, card: Card, target: Card) -> list[UntappedPlay]:
        player = self._ask_player(f"Who hit {card.label}?", "Nobody, it's not a hit")
        if player is None:
            return []
        self.found.append(f"{self._match.name(player)} hit {card.label}.")
        return [UntappedPlay(player, (card,), target)]

    def _ask_first_cards(self, cards: Cards) -> Cards:
        """Returns the cards that a spread was laid with, before any hit."""
        parts = [
            part
            for size in range(len(cards) - 1, MIN_SPREAD_SIZE - 1, -1)
            for part in combinations(cards, size)
            if is_spread(part, self._match.rules)
        ]
        one_at_a_time = len(parts) > MAX_HIT_CHOICES
        options = {"No, they went down together": cards} | {
            f"Yes: {labels(card for card in cards if card not in part)}": part
            for part in parts
            if not one_at_a_time or len(part) == len(cards) - 1
        }
        first = self._ask(f"Was any of {labels(cards)} a hit?", options)
        return self._ask_first_cards(first) if one_at_a_time and first != cards else first

    def _ask_times(self, script: Script, plays: Sequence[UntappedPlay], *, has_drawn: bool) -> Schedule:
        """Asks until every schedule that is left has the same outcome, and returns one of them."""
        slots = [item for item in reversed(script) if isinstance(item, Slot)]
        corrections = len({slot.correction for slot in slots} - {None})
        allowed = {play: {slot for slot in slots if slot.player == play.player} for play in plays}
        if idle := [play.player for play in plays if not allowed[play]]:
            raise _Mismatch(f"{self._match.name(idle[0])} hasn't had a turn yet.")
        while True:
            timings = play_timing.search(self._match, script, allowed, has_drawn=has_drawn)
            if not timings.outcomes:
                raise _Mismatch(timings.refusal or _TOO_MANY)
            if len(timings.outcomes) == 1:
                return timings.latest
            play = _most_decisive(timings)
            times = {slot: timings.by_play[play][slot] for slot in slots if slot in timings.by_play[play]}
            action = f"{'hit' if play.target else 'laid'} {labels(play.cards)}"
            text = f"{self._match.name(play.player)} {action}. When?"
            allowed[play] = self._ask(text, _time_options(times, corrections))


def _most_decisive(timings: Timings) -> UntappedPlay:
    """Returns the play whose time leaves the fewest outcomes. The last wins a tie: it bounds the rest."""

    def rank(play: UntappedPlay) -> tuple[bool, int, float]:
        times = timings.by_play[play].values()
        return len({*times}) == 1, max(map(len, times)), sum(map(len, times)) / len(times)

    return min((play for play in reversed([*timings.by_play]) if len(timings.by_play[play]) > 1), key=rank)


def _time_options(times: Mapping[Slot, Outcomes], corrections: int) -> dict[str, set[Slot]]:
    """Returns an answer for each slot, newest first. The oldest share one if their outcomes are the same."""
    slots = list(times)
    named = len(slots)
    while named and times[slots[named - 1]] == times[slots[-1]]:
        named -= 1
    if named in (0, len(slots) - 1):
        return {_time_label(slot, corrections): {slot} for slot in slots}
    options = {_time_label(slot, corrections): {slot} for slot in slots[:named]}
    return options | {"Earlier than that": set(slots[named:])}


def _time_label(slot: Slot, corrections: int) -> str:
    correction = f"fix {slot.correction}" if corrections > 1 else "the fix"
    if slot.is_skipped:
        return f"On the turn that {correction} skipped"
    ago = slot.turns_ago
    turn = _RECENT_TURNS[ago] if ago < len(_RECENT_TURNS) else f"{ago} of their turns ago"
    return f"{turn}, before {correction}" if slot.correction else turn
