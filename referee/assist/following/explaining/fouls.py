"""Cards that the rules do not allow there. The reason is the rules' own refusal."""

from referee.assist.following.clues import Laid, in_order
from referee.assist.following.explaining.account import Account, Verdict
from referee.assist.following.explaining.discards import Rivals
from referee.assist.following.explaining.naming import News
from referee.rules.model.cards import Cards
from referee.rules.model.moves import Drop, Hit, LaySpread
from referee.rules.model.spreads import SMALLEST, spreads_within
from referee.rules.model.state import Match
from referee.rules.play.decide import refusal_of
from referee.rules.refusals import BadCard, CannotHit, MustWait, NotASpread

_AN_EARLY_DROP, _A_BAD_PLAY = 3.2, 3.8
_LEFT_LYING = 5.0
"""A table does not play on round a foul, so cards that stay were probably misread."""
_FIRM = 2.0


def rivals(account: Account, clue: Laid, news: News) -> Rivals:
    match = account.match
    assert match.hand is not None
    faces = [face for face in news.faces if face.fresh and face.firmness >= _FIRM]
    if (player := match.hand.turn) is None or clue.fate == "grew" or news.may_be_held or not faces:
        return
    cards = in_order(face.name for face in faces)
    cost = account.seats.cost(player, clue.brought_from, sideways=True) + _LEFT_LYING * (
        clue.fate == "stayed"
    )
    nearest = news.nearest_spread()
    whole_hand = len(cards) == match.hand.seats[player].count and (nearest is None or len(cards) > 1)
    refusal = refusal_of(match, Drop(player))
    if whole_hand and refusal is None and nearest is None:
        return
    if whole_hand and isinstance(refusal, MustWait):
        yield (
            account.charged(cost + _AN_EARLY_DROP),
            Verdict(clue.id, player, foul=f"Too early to drop. {refusal}"),
        )
    elif all(face.is_surely_named and not face.cut_off for face in faces):
        reason = _bad_spread(match, player, cards)
        if reason and not any(face.whole for face in faces):
            # A thumb may be on the top card, and the cards of a fan are never named.
            reason = f"{match.name(player)} cannot lay that. Those cards are not a spread."
        if reason := reason or _bad_hit(match, player, cards, nearest):
            yield account.charged(cost + _A_BAD_PLAY), Verdict(clue.id, player, foul=reason)


def _bad_spread(match: Match, player: int, cards: Cards) -> str | None:
    # Many cards with no spread among them are somebody's hand, and are not to be named.
    if len(cards) < SMALLEST or (len(cards) > SMALLEST and not spreads_within(cards, match.rules)):
        return None
    if len(cards) >= match.rules.hand_size:
        return None
    refusal = refusal_of(match, LaySpread(player, cards))
    is_the_cards = isinstance(refusal, NotASpread | BadCard)
    return f"{match.name(player)} cannot lay that. {refusal}" if is_the_cards else None


def _bad_hit(match: Match, player: int, cards: Cards, spread: int | None) -> str | None:
    if spread is None or len(cards) >= SMALLEST:
        return None
    refusals = [
        refusal_of(match, *(Hit(player, spread, card) for card in order)) for order in (cards, cards[::-1])
    ]
    if not all(isinstance(refusal, CannotHit | BadCard) for refusal in refusals):
        return None
    last = max(refusals, key=lambda refusal: str(refusal and refusal.details["move"]))
    return f"{match.name(player)} cannot hit that. {last}"
