"""Explains results and waits. The text is generated when shown, so it uses the players' current names."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from referee.rules.grammar import format_times, join_words, pluralize, spell_ordinal
from referee.rules.model.base_types import Ending
from referee.rules.model.cards import Cards, total
from referee.rules.model.house_rules import PRESET_NAMES, PRESETS, SETTINGS, HouseRules, is_house_rule
from referee.rules.model.results import ReasonCode, Result
from referee.rules.model.state import FinishedHand, Match
from referee.rules.model.waits import WaitCause
from referee.rules.scoring.hand_winner import judge_opening_tonks, judge_showdown, points_for

ENDING_LABELS: dict[Ending, str] = {
    "drop": "Dropped and won",
    "caught": "Caught the drop",
    "tonk_out": "Tonked out",
    "last_card": "Discarded last card",
    "opening_tonk": "Tonk on the deal",
    "stock_out": "Deck ran out",
    "redeal": "Redeal",
}
"""The buttons that say how a player won."""
_SHORT_LABELS: dict[Ending, str] = {
    "drop": "Drop",
    "caught": "Catch",
    "tonk_out": "Tonk!",
    "last_card": "Last card",
    "opening_tonk": "Dealt tonk!",
    "stock_out": "Deck ran out",
    "redeal": "Redeal",
}
_ENDING_TEMPLATES: dict[Ending, str] = {
    "drop": "{best} dropped with the lowest hand.",
    "caught": "{best} {caught}.",
    "tonk_out": "{best} tonked out.",
    "last_card": "{best} discarded the last card.",
    "opening_tonk": "{best} tonked on the deal.",
    "stock_out": "The deck ran out, and {best} had the lowest hand.",
    "redeal": "Nobody scores this hand.",
}
_REASON_TEMPLATES: dict[ReasonCode, str] = {
    "dropper_lowest": "{dropper} dropped with {dropped}, the lowest hand{entered}.",
    "tie_goes_to_dropper": "{dropper} dropped with {dropped} and tied for lowest. A tie goes to the dropper.",
    "opponent_lower": "{dropper} dropped with {dropped}, but {best} {has} only {lowest}.",
    "tie_is_caught": "{dropper} dropped with {dropped}. {best} {has} {lowest} too, and a tie is caught.",
    "over_drop_limit": (
        "{dropper} dropped with {dropped}, over the limit of {limit}. {best} caught the drop with {lowest}."
    ),
    "stock_ran_out": "The deck ran out, so nobody scores.",
    "lowest_at_stock_out": "The deck ran out, and {best} {has} the lowest hand with {lowest}.",
    "out_by_laying": "{told}",
    "out_by_discard": "{told}",
    "opening_total": "{best} tonked on the deal with {claimed}.",
    "declared": "{told}",
    "amended": "{told}",
}


def headline(result: Result, names: Sequence[str]) -> str:
    """Returns a hand's result as an event. It may not name the winner, but `explain` always does."""
    if not result.winners:
        return "Redeal"
    if result.ending in ("tonk_out", "opening_tonk"):
        return "TONK!"
    if result.ending != "caught":
        return f"{winner_line(result, names)}!"
    if result.dropper is None:
        return f"{join_words(names[player] for player in result.winners)} caught the drop!"
    dropper = names[result.dropper]
    return f"{dropper} is caught!" if dropper.endswith("s") else f"{dropper}'s caught!"


def winner_line(result: Result, names: Sequence[str]) -> str:
    """Returns `Pearl wins`, `Pearl and Ray win` or `Nobody wins`."""
    winners = join_words(names[player] for player in result.winners) or "Nobody"
    return f"{winners} {'win' if len(result.winners) > 1 else 'wins'}"


def short_label(result: Result, names: Sequence[str]) -> str:
    """Returns how a hand ended, in a word or two for the score sheet."""
    if result.ending == "caught" and result.dropper is not None:
        return f"Caught {names[result.dropper]}"
    return _SHORT_LABELS[result.ending]


def announce(result: Result, names: Sequence[str]) -> str:
    """Returns the headline and the explanation as running text, to print or to speak."""
    event = headline(result, names) if result.winners else "Redeal."
    if event == "TONK!":  # A speech engine may spell out a word in capitals.
        event = "Tonk!"
    return f"{event} {explain(result, names)}"


def explain(result: Result, names: Sequence[str], left_out: Sequence[int] = ()) -> str:
    """Explains who won a hand and why. `left_out` lists the players whose hands were not compared."""
    best, dropper = result.tied or result.winners, result.dropper
    values: dict[str, object] = {
        "best": join_words(names[player] for player in best),
        "has": "have" if len(best) > 1 else "has",
        "dropper": "" if dropper is None else names[dropper],
        "caught": "beat the dropper" if dropper is None else f"caught {names[dropper]}'s drop",
        "limit": result.limit,
        "entered": " entered" if left_out else "",
    }
    if result.rule != "amended":  # An amendment keeps the cards of the result that it replaced.
        totals = result.totals
        values["dropped"] = totals[dropper] if totals and dropper is not None else ""
        values["lowest"] = totals[best[0]] if totals and best else ""
        claims = (result.shown[player] or () for player in best if result.shown)
        values["claimed"] = join_words(total(cards, result.joker_value) for cards in claims)
    told = _ENDING_TEMPLATES[result.ending].format(**values)
    compared = [f"{names[player]}'s" for player, each in enumerate(result.totals or ()) if each is not None]
    sentences = [
        _REASON_TEMPLATES[result.rule].format(told=told, **values),
        f"Only {join_words(compared)} hands were compared." if left_out else "",
        _explain_tie(result, names),
        f"{result.points} wins{' each' if len(result.winners) > 1 else ''}." if result.points > 1 else "",
        _house_note(result),
        "This hand was edited." if result.rule == "amended" else "",
    ]
    return " ".join(filter(None, sentences))


def explain_total(cards: Cards, rules: HouseRules) -> str:
    if len(cards) == 1:
        return f"{cards[0].label} counts {rules.total(cards)}."
    return f"{' + '.join(str(rules.value_of(card)) for card in cards)} = {rules.total(cards)}."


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
        return "They're tied, so nobody scores."
    if len(result.winners) > 1:
        return "They're tied, so they each win."
    order = "in turn order" if result.dropper is None else "on the dropper's left"
    return f"They're tied, and {names[result.winners[0]]} wins for being first {order}."


def _house_note(result: Result) -> str:
    topics = [
        SETTINGS[name].label.lower() if name in SETTINGS else "the deck running out after a drop"
        for name in result.house
    ]
    return f"House {'rules' if len(topics) > 1 else 'rule'}: {join_words(topics)}." if topics else ""


def _compare_with(preset_rules: HouseRules, hand: FinishedHand, names: Sequence[str]) -> str:
    result = hand.result
    winners, points = result.winners, points_for(result.ending, preset_rules)
    if result.totals and result.rule != "amended":
        other = judge_showdown(result.totals, result.dropper, hand.order, hand.dealer, preset_rules)
        winners, points = other.winners, other.points
    elif result.rule == "stock_ran_out":
        return "is different: everyone would show, and the lowest hand would win."
    elif result.rule == "opening_total":
        as_dealt = replace(preset_rules, hand_size=hand.rules.hand_size, joker_value=hand.rules.joker_value)
        other = judge_opening_tonks(result.shown, hand.order, hand.dealer, as_dealt)
        winners, points = other.winners, other.points
    if (winners, points) == (result.winners, result.points):
        comparison = "gives the same result."
    elif winners:
        who = join_words(names[player] for player in winners)
        comparison = f"is different: {pluralize(points, 'win')} for {who}."
    else:
        comparison = "is different: nobody would score."
    if result.totals and result.dropper is not None and preset_rules.final_turns != hand.rules.final_turns:
        article = "a" if preset_rules.final_turns else "no"
        comparison += f" It gives the others {article} last turn after a drop."
    return comparison


def explain_wait(match: Match, player: int) -> str:
    name, causes = match.name(player), match.hand.seats[player].waits if match.hand else ()
    if not causes:
        return f"{name} can drop at the start of a turn."
    reasons = [_explain_cause(match, name, cause, turns) for cause, turns in Counter(causes).items()]
    if match.rules.hit_turns > 1 and any(cause.kind == "hit" for cause in causes):
        reasons.append(f"A hit costs {match.rules.hit_turns} turns (house rule).")
    return " ".join([f"{name} has to wait {pluralize(len(causes), 'more turn')}.", *reasons])


def _explain_cause(match: Match, name: str, cause: WaitCause, turns: int) -> str:
    if cause.kind == "table":
        return "That wait was set by hand."
    house = " (house rule)" if is_house_rule(match.rules, f"{cause.kind}_wait") else ""
    if cause.by is not None:
        hits = math.ceil(turns / match.rules.hit_turns)  # Part of the oldest hit's wait may be over.
        # A hit that only tops up the wait leaves no trace of how many came before it.
        times = f" {format_times(hits)}" if match.rules.hit_wait == "stack" else ""
        return f"{match.name(cause.by)} hit {name}'s spread{times}{house}."
    if cause.kind == "spread":
        return f"There's a wait after you spread{house}."
    return f"Nobody can drop until their {spell_ordinal(match.rules.opening_wait + 1)} turn{house}."
