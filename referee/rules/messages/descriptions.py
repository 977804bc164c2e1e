"""Describes moves and results for users."""

from collections.abc import Sequence

from referee.rules.grammar import join_words
from referee.rules.model import moves
from referee.rules.model.base_types import Ending
from referee.rules.model.cards import labels
from referee.rules.model.results import Result

_RESULT_PHRASES: dict[Ending, str] = {
    "drop": "dropped and won",
    "caught": "caught the drop",
    "tonk_out": "tonked out",
    "last_card": "discarded the last card",
    "opening_tonk": "tonked on the deal",
    "stock_out": "won when the deck ran out",
}
_FIXED_DESCRIPTIONS: dict[type, str] = {
    moves.CorrectTracking: "This hand was fixed",
    moves.RewriteHand: "An earlier move was changed",
    moves.AbandonHand: "Stopped refereeing",
    moves.Reseat: "The seats changed",
    moves.SetRules: "The house rules changed",
    moves.AdjustScores: "The score was changed",
    moves.Unpay: "A payment was taken back",
    moves.AwardToLeader: "The game ended",
    moves.CancelMatch: "The game ended with no winner",
}


def describe_step(step: Sequence[moves.Move], names: Sequence[str]) -> str:
    """Describes a step by its main move, ignoring the passed turns and corrections that led up to it."""
    main = [move for move in step if not _is_incidental(move)] or step[-1:]
    if isinstance(main[-1], moves.Pay | moves.Unpay) and len(set(map(type, main))) == 1:
        return describe_move(main[-1], names)  # A carry-over, or its return, has a move for each debt.
    hits = [move for move in main if isinstance(move, moves.Hit)]
    if len(hits) == len(main) > 1 and len({hit.player for hit in hits}) == 1:
        return f"{_name(names, hits[0].player)} hit {labels(hit.card for hit in hits)}"
    if len(main) > 2:
        return f"{describe_move(main[-1], names)} (and {len(main) - 1} earlier moves)"
    return ". ".join(describe_move(move, names) for move in main)


def describe_move(move: moves.Move, names: Sequence[str]) -> str:  # noqa: C901 - one flat case for each move
    who = _name(names, move.player) if hasattr(move, "player") else ""
    match move:
        case moves.Deal():
            return "Cards dealt" + (f", with {move.upcard.label} turned up" if move.upcard else "")
        case moves.OpeningTonk():
            claimants = join_words(_name(names, claim.player) for claim in move.claims)
            return f"{claimants} called tonk on the deal"
        case moves.PassTo():
            return f"Play went around to {who}"
        case moves.DeclareResult():
            return describe_result(move, names)
        case moves.AmendResult():
            return f"Hand {move.hand} edited: {describe_result(move, names)}"
        case moves.BackdatedResult():
            return describe_move(move.result, names)
        case moves.RemoveHand():
            return f"Hand {move.hand} removed"
        case moves.Pay():
            if move.carried_to or move.carried_from:
                return f"Carried over {'to the next' if move.carried_to else 'from an earlier'} game"
            return f"{_name(names, move.payer)} paid {_name(names, move.payee)}"
        case moves.JudgeDrop():
            return f"{_name(names, move.dropper)}'s drop was settled"
        case moves.Draw():
            card = f"{move.card.label} " if move.card else ""
            pile = "deck" if move.source == "stock" else "discard pile"
            return f"{who} drew {card}from the {pile}"
        case moves.LaySpread():
            return f"{who} spread {labels(move.cards)}"
        case moves.Hit():
            return f"{who} hit {move.card.label}"
        case moves.Discard():
            return f"{who} discarded {move.card.label}" if move.card else f"{who}'s turn ended"
        case moves.Drop():
            return f"{who} dropped"
        case moves.StockOut():
            return f"The deck ran out on {who}'s turn"
        case moves.Reveal():
            return f"{who} showed {labels(move.cards) if move.cards else move.total}"
        case _:
            return _FIXED_DESCRIPTIONS[type(move)]


def describe_result(result: Result | moves.DeclareResult | moves.AmendResult, names: Sequence[str]) -> str:
    """Says who won a hand and how: `Keisha caught Ray`."""
    if result.ending == "redeal":
        return "Redeal"
    how = _RESULT_PHRASES[result.ending]
    if result.ending == "caught" and result.dropper is not None:
        how = f"caught {_name(names, result.dropper)}"
    return f"{join_words(_name(names, winner) for winner in result.winners)} {how}"


def _is_incidental(move: moves.Move) -> bool:
    is_unnamed_discard = isinstance(move, moves.Discard) and not move.card
    return is_unnamed_discard or isinstance(move, moves.PassTo | moves.CorrectTracking | moves.AbandonHand)


def _name(names: Sequence[str], player: int) -> str:
    """Returns a player's name. An undone step may refer to a player whose joining was also undone."""
    return names[player] if player < len(names) else "A new player"
