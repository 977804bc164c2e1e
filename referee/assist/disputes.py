"""Rules on a disputed drop, without entering anything."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from referee.assist.clarify_tap import mark_answered
from referee.assist.contradictions import find_contradictions
from referee.assist.prompts import PromptOption
from referee.assist.tap_moves import Tap, Topic
from referee.rules.grammar import join_words, pluralize
from referee.rules.messages.descriptions import describe_result
from referee.rules.model.base_types import Player, ShownHand
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import AmendResult, DeclareResult, JudgeDrop
from referee.rules.model.spreads import MIN_SPREAD_SIZE
from referee.rules.model.state import FinishedHand, Match
from referee.rules.play.decide import decide
from referee.rules.play.hand_setup import is_untouched
from referee.rules.play.match_setup import new_match
from referee.rules.scoring.payments import depends_on_who_was_lower, with_payments


class DropRuling(Struct, frozen=True):
    hand: FinishedHand
    left_out: tuple[int, ...]
    """Seated players whose hands were not entered. They are assumed to be higher, and still pay."""
    overrules: list[str]
    tap: Tap
    """Scores the ruling, once the user has read what it overrules."""


class ScoreRulingButtons(Struct, frozen=True):
    """The buttons that put a ruling on the score sheet."""

    options: tuple[PromptOption, ...] = ()
    question: str | None = None
    other_hand: int | None = None
    """The last hand, if the dispute may be about it but it had other seats or rules."""


def nameless_match(seats: int, rules: HouseRules) -> Match:
    return new_match([Player(str(seat), f"Player {seat + 1}") for seat in range(seats)], rules)


def as_of_hand(match: Match, number: int) -> Match:
    """Returns the match with that hand's seats and rules. It has a hand in play only if it is that hand."""
    if 1 <= number <= len(match.finished):
        played = match.finished[number - 1]
        return replace(match, order=played.order, rules=played.rules, dealer=played.dealer, hand=None)
    return match if number == match.hand_number else replace(match, hand=None)


def describe_missing_cards(match: Match, hands: Mapping[int, ShownHand]) -> str | None:
    """Describes short hands that nothing explains: no card can leave a hand until someone lays a spread."""
    size = match.rules.hand_size
    short = {
        player: len(hand) for player, hand in hands.items() if isinstance(hand, tuple) and len(hand) < size
    }
    if match.hand or not short or min(short.values()) <= size - MIN_SPREAD_SIZE:
        return None
    shown = join_words(
        f"{match.name(player)} shows {pluralize(cards, 'card')}" for player, cards in short.items()
    )
    if sum(isinstance(hand, tuple) for hand in hands.values()) < len(match.order):
        return f"{shown}, and {size} were dealt."  # A hand that was only counted may have spread.
    return f"{shown}, but {size} were dealt and nobody has laid down enough for a spread."


def rule_on_drop(match: Match, hand: int | None, dropper: int, hands: Mapping[int, ShownHand]) -> DropRuling:
    """Rules on a drop in a match from `as_of_hand`. Some players' hands may be left out."""
    then = replace(match, over=False, winner=None)
    whole = JudgeDrop(dropper, match.by_player(hands))
    among = tuple(player for player in match.order if player in hands)
    left_out = tuple(player for player in match.order if player not in hands)
    result = decide(replace(then, order=among, dealer=dropper, hand=None), [whole]).match.finished[-1].result
    move = DeclareResult(result.ending, result.winners, dropper, result.also_lower) if left_out else whole
    paid = with_payments(result, match.order, match.rules)
    ruled = FinishedHand(paid, match.rules, among, match.dealer, None)
    overrules = find_contradictions(then, whole)
    answered: tuple[Topic, ...] = ("also_lower", "overruling") if overrules else ("also_lower",)
    return DropRuling(ruled, left_out, overrules, Tap((move,), hand=hand, answered=answered))


def total_to_exceed(hand: FinishedHand) -> int:
    """Returns the total above which a left-out hand changes neither the winners nor the payments."""
    result = hand.result
    totals = {player: total for player, total in enumerate(result.totals or ()) if total is not None}
    assert result.dropper is not None
    dropped = totals.pop(result.dropper)
    if result.ending == "drop":
        return dropped
    lowest = min(totals.values())
    return max(lowest, dropped) if depends_on_who_was_lower(hand.rules) else lowest


def scoring_options(match: Match, hand: int | None, drop: DropRuling) -> ScoreRulingButtons:
    """Returns the buttons that score a ruling. They ask which hand, since it may be scored already."""
    current = match.hand_number
    is_past = hand is not None and hand < current
    anyway = " anyway" if drop.overrules else ""
    score = PromptOption(f"Score it{anyway}", drop.tap)
    if not is_past and (not match.finished or (match.hand and not is_untouched(match.hand))):
        return ScoreRulingButtons(() if match.over else (score,))
    number = hand if hand and is_past else current - 1
    played, result = match.finished[number - 1], drop.hand.result
    is_alike = (played.order, played.rules) == (match.order, match.rules)
    if not is_past and not is_alike:
        return ScoreRulingButtons(() if match.over else (score,), other_hand=number)
    amend = AmendResult(number, result.ending, result.winners, result.dropper, result.also_lower)
    replacement = Tap((amend,), answered=("dropper", "also_lower"))
    options = [PromptOption(f"Yes, replace hand {number}{anyway}", replacement)]
    if is_alike and not match.over:
        as_new = replace(mark_answered(drop.tap, "another_hand"), hand=current)
        options.append(PromptOption(f"No, score it as hand {current}{anyway}", as_new))
    scored_as = describe_result(played.result, match.names)
    return ScoreRulingButtons(tuple(options), f"Is this about hand {number}? It was scored as “{scored_as}”.")
