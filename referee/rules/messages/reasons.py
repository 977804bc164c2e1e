"""A stored result in words. Sentences are made when shown, so a renamed player is renamed in them too."""

from collections.abc import Sequence
from dataclasses import replace

from referee.rules.model.base_types import Ending
from referee.rules.model.cards import Cards, total
from referee.rules.model.house_rules import BOOKS, PRESETS, SETTINGS, HouseRules
from referee.rules.model.results import Result, Rule
from referee.rules.model.state import FinishedHand
from referee.rules.scoring.hand_winner import judge, judge_claims
from referee.rules.scoring.wins import points_for
from referee.rules.text_format import count, listing

ENDINGS: dict[Ending, str] = {
    "drop": "Dropped lowest",
    "caught": "Caught the drop",
    "tonk_out": "Tonked out",
    "last_card": "Discarded the last card",
    "opening_tonk": "Opening tonk",
    "stock_out": "Lowest when the stock ran out",
    "redeal": "Redeal",
}
_REASONS: dict[Rule, str] = {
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
_TOLD: dict[Ending, str] = {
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
    return f"{listing(names[player] for player in result.winners)} {verb}{size}"


def reason(result: Result, names: Sequence[str], left_out: Sequence[int] = ()) -> str:
    """The rule that decided a hand. `left_out` are the players whose hands were not compared."""
    best, dropper = result.tied or result.winners, result.dropper
    words: dict[str, object] = {
        "best": listing(names[player] for player in best),
        "dropper": "" if dropper is None else names[dropper],
        "whose": "the" if dropper is None else f"{names[dropper]}'s",
        "limit": result.limit,
        "entered": " entered" if left_out else "",
    }
    if result.rule != "amended":  # Its cards are those of the ruling that it replaced.
        totals = result.totals
        words["dropped"] = totals[dropper] if totals and dropper is not None else ""
        words["lowest"] = totals[best[0]] if totals and best else ""
        words["claimed"] = (
            listing(total(result.shown[player] or ()) for player in best) if result.shown else ""
        )
    sentence = _REASONS[result.rule].format(told=_TOLD[result.ending].format(**words), **words)
    if left_out:
        compared = (f"{names[player]}'s" for player, total in enumerate(result.totals or ()) if total)
        sentence += f" Only {listing(compared)} hands were compared."
    return " ".join(filter(None, [sentence, _tie_break(result, names), _house_note(result)]))


def adding_up(cards: Cards) -> str:
    if len(cards) == 1:
        return f"{cards[0].label} counts {total(cards)}."
    return f"{' + '.join(str(card.value) for card in cards)} = {total(cards)}."


def other_books(hand: FinishedHand, names: Sequence[str]) -> list[str]:
    """Whether each rule book, other than one played as printed, would have ruled the same."""
    return [
        f"{BOOKS[preset]} {_under(book, hand, names)}"
        for preset, book in PRESETS.items()
        if book != hand.rules
    ]


def _tie_break(result: Result, names: Sequence[str]) -> str:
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
    return f"This rests on a house decision: {listing(topics)}." if topics else ""


def _under(book: HouseRules, hand: FinishedHand, names: Sequence[str]) -> str:
    result = hand.result
    winners, points = result.winners, points_for(result.ending, book)
    if result.totals and result.rule != "amended":
        theirs = judge(result.totals, result.dropper, hand.order, hand.dealer, book)
        winners, points = theirs.winners, theirs.points
    elif result.rule == "stock_ran_out":
        return "differs: the hands would be shown, and the lowest would win."
    elif result.rule == "opening_total":
        as_dealt = replace(book, hand_size=hand.rules.hand_size)
        theirs = judge_claims(result.shown, hand.order, hand.dealer, as_dealt)
        winners, points = theirs.winners, theirs.points
    if (winners, points) == (result.winners, result.points):
        verdict = "gives the same result."
    elif winners:
        verdict = f"differs: {count(points, 'win')} to {listing(names[player] for player in winners)}."
    else:
        verdict = "differs: nobody would score."
    if result.totals and result.dropper is not None and book.final_turns != hand.rules.final_turns:
        verdict += f" It gives the others {'a' if book.final_turns else 'no'} final turn after a drop."
    return verdict
