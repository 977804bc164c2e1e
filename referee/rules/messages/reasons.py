"""Explains results and waits. The text is generated when shown, so it uses the players' current names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from referee.rules.grammar import format_times, join_words, pluralize
from referee.rules.model.base_types import Ending
from referee.rules.model.cards import Cards, total
from referee.rules.model.house_rules import PRESET_NAMES, PRESETS, SETTINGS, HouseRules, is_house_rule
from referee.rules.model.results import ReasonCode, Result
from referee.rules.model.state import FinishedHand, Match
from referee.rules.model.waits import WaitCause
from referee.rules.scoring.hand_winner import judge_opening_tonks, judge_showdown, points_for

ENDING_LABELS: dict[Ending, str] = {
    "drop": "Dropped lowest",
    "caught": "Caught the drop",
    "tonk_out": "Tonked out",
    "last_card": "Discarded the last card",
    "opening_tonk": "Opening tonk",
    "stock_out": "Lowest when the stock ran out",
    "redeal": "Redeal",
}
_REASON_TEMPLATES: dict[ReasonCode, str] = {
    "dropper_lowest": "{dropper} dropped with {dropped}, lower than every other hand{entered}.",
    "tie_goes_to_dropper": (
        "{dropper} dropped with {dropped} and nobody{entered} is lower: a tie goes to the dropper."
    ),
    "opponent_lower": "{dropper} dropped with {dropped}, but {best} had only {lowest}: the drop is caught.",
    "tie_is_caught": "{dropper} dropped with {dropped}, but {best} had {lowest} too: a tie is caught.",
    "over_drop_limit": (
        "{dropper} dropped with {dropped}, over the limit of {limit}: {best}, with {lowest}, caught it."
    ),
    "stock_ran_out": "The stock ran out, so nobody shows or scores.",
    "lowest_at_stock_out": "The stock ran out, and {best} had the lowest hand, {lowest}.",
    "out_by_laying": "{best} laid down every card with no discard: a tonk out.",
    "out_by_discard": "{best} went out by discarding the last card.",
    "opening_total": "{best} claimed an opening tonk, with {claimed} at the deal.",
    "declared": "The table's word: {told}.",
    "amended": "Amended by the table: {told}.",
}
_DECLARED_TEMPLATES: dict[Ending, str] = {
    "drop": "{best} dropped and was lowest",
    "caught": "{best} caught {whose} drop",
    "tonk_out": "{best} tonked out",
    "last_card": "{best} discarded the last card",
    "opening_tonk": "{best} had an opening tonk",
    "stock_out": "the stock ran out, and {best} had the lowest hand",
    "redeal": "the hand is dealt again",
}


def headline(result: Result, names: Sequence[str]) -> str:
    if not result.winners:
        return "Nobody wins: deal again"
    verb = "wins" if len(result.winners) == 1 else "win"
    size = {2: " a double", 3: " a triple"}.get(result.points, "")
    return f"{join_words(names[player] for player in result.winners)} {verb}{size}"


def explain(result: Result, names: Sequence[str], left_out: Sequence[int] = ()) -> str:
    """Explains what decided a hand. `left_out` lists the players whose hands were not compared."""
    best, dropper = result.tied or result.winners, result.dropper
    values: dict[str, object] = {
        "best": join_words(names[player] for player in best),
        "dropper": "" if dropper is None else names[dropper],
        "whose": "the" if dropper is None else f"{names[dropper]}'s",
        "limit": result.limit,
        "entered": " entered" if left_out else "",
    }
    if result.rule != "amended":  # An amendment keeps the cards of the result that it replaced.
        totals = result.totals
        values["dropped"] = totals[dropper] if totals and dropper is not None else ""
        values["lowest"] = totals[best[0]] if totals and best else ""
        values["claimed"] = join_words(total(result.shown[player] or ()) for player in best if result.shown)
    sentence = _REASON_TEMPLATES[result.rule].format(
        told=_DECLARED_TEMPLATES[result.ending].format(**values), **values
    )
    if left_out:
        compared = (f"{names[player]}'s" for player, total in enumerate(result.totals or ()) if total)
        sentence += f" Only {join_words(compared)} hands were compared."
    return " ".join(filter(None, [sentence, _explain_tie(result, names), _house_note(result)]))


def explain_total(cards: Cards) -> str:
    if len(cards) == 1:
        return f"{cards[0].label} counts {total(cards)}."
    return f"{' + '.join(str(card.value) for card in cards)} = {total(cards)}."


def compare_presets(hand: FinishedHand, names: Sequence[str]) -> list[str]:
    """Returns a sentence on how each preset would have ruled, except a preset that was played unchanged."""
    return [
        f"{PRESET_NAMES[preset]} {_compare_with(preset_rules, hand, names)}"
        for preset, preset_rules in PRESETS.items()
        if preset_rules != hand.rules
    ]


def _explain_tie(result: Result, names: Sequence[str]) -> str:
    if not result.tied:
        return ""
    if not result.winners:
        return "As they tie, nobody scores."
    if len(result.winners) > 1:
        return "They tie, and each gets the win."
    order = "in turn order" if result.dropper is None else "clockwise from the dropper"
    return f"They tie, and {names[result.winners[0]]} is first {order}."


def _house_note(result: Result) -> str:
    topics = [
        SETTINGS[name].label.lower() if name in SETTINGS else "the stock running out in a final turn"
        for name in result.house
    ]
    return f"This rests on a house decision: {join_words(topics)}." if topics else ""


def _compare_with(preset_rules: HouseRules, hand: FinishedHand, names: Sequence[str]) -> str:
    result = hand.result
    winners, points = result.winners, points_for(result.ending, preset_rules)
    if result.totals and result.rule != "amended":
        other = judge_showdown(result.totals, result.dropper, hand.order, hand.dealer, preset_rules)
        winners, points = other.winners, other.points
    elif result.rule == "stock_ran_out":
        return "differs: the hands would be shown, and the lowest would win."
    elif result.rule == "opening_total":
        as_dealt = replace(preset_rules, hand_size=hand.rules.hand_size)
        other = judge_opening_tonks(result.shown, hand.order, hand.dealer, as_dealt)
        winners, points = other.winners, other.points
    if (winners, points) == (result.winners, result.points):
        comparison = "gives the same result."
    elif winners:
        who = join_words(names[player] for player in winners)
        comparison = f"differs: {pluralize(points, 'win')} to {who}."
    else:
        comparison = "differs: nobody would score."
    if result.totals and result.dropper is not None and preset_rules.final_turns != hand.rules.final_turns:
        article = "a" if preset_rules.final_turns else "no"
        comparison += f" It gives the others {article} final turn after a drop."
    return comparison


def explain_wait(match: Match, player: int) -> str:
    name, causes = match.name(player), match.hand.seats[player].waits if match.hand else ()
    if not causes:
        return f"{name} has no wait, and may drop at the start of a turn."
    reasons = [_explain_cause(match, name, cause, turns) for cause, turns in Counter(causes).items()]
    return f"{name} must wait {pluralize(len(causes), 'more turn')}: {', and '.join(reasons)}."


def _explain_cause(match: Match, name: str, cause: WaitCause, turns: int) -> str:
    if cause.kind == "table":
        return "the table set that wait"
    house = " (a house rule)" if is_house_rule(match.rules, f"{cause.kind}_wait") else ""
    if cause.by is not None:
        return f"{match.name(cause.by)} hit {name}'s spread {format_times(turns)}{house}"
    if cause.kind == "spread":
        return f"laying a spread brings a wait{house}"
    return f"nobody drops before round {match.rules.opening_wait + 1}{house}"
