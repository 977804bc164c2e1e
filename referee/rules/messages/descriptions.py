"""Describes moves and house rules for users."""

from collections.abc import Sequence

from referee.rules.grammar import format_ranges, join_words, pluralize
from referee.rules.messages.amounts import format_amount
from referee.rules.messages.reasons import ENDING_LABELS
from referee.rules.model import moves
from referee.rules.model.cards import labels
from referee.rules.model.house_rules import SETTINGS, HouseRules, is_house_rule


def describe_step(step: Sequence[moves.Move], names: Sequence[str]) -> str:
    """Describes a step by its main move, ignoring the passed turns and corrections that led up to it."""
    main = [move for move in step if not _is_incidental(move)] or step[-1:]
    hits = [move for move in main if isinstance(move, moves.Hit)]
    if len(hits) == len(main) > 1 and len({hit.player for hit in hits}) == 1:
        return f"{_name(names, hits[0].player)} hit {labels(hit.card for hit in hits)}"
    more = f", after {pluralize(len(main) - 1, 'other move')}" if len(main) > 1 else ""
    return describe_move(main[-1], names) + more


def describe_move(move: moves.Move, names: Sequence[str]) -> str:  # noqa: C901 - one flat case for each move
    who = _name(names, move.player) if hasattr(move, "player") else ""
    match move:
        case moves.Deal():
            return "The deal" + (f", with {move.upcard.label} turned up" if move.upcard else "")
        case moves.OpeningTonk():
            claimants = join_words(_name(names, claim.player) for claim in move.claims)
            return f"{claimants} claimed an opening tonk"
        case moves.PassTo():
            return f"Play went round to {who}"
        case moves.DeclareResult() | moves.AmendResult():
            winners = join_words(_name(names, winner) for winner in move.winners)
            how = ENDING_LABELS[move.ending].lower()
            if move.ending == "caught" and move.dropper is not None:
                how = f"caught {_name(names, move.dropper)}'s drop"
            summary = ": ".join(filter(None, [winners, how]))
            return f"Hand {move.hand} amended ({summary})" if isinstance(move, moves.AmendResult) else summary
        case moves.BackdatedResult():
            return describe_move(move.result, names)
        case moves.RemoveHand():
            return f"Hand {move.hand} removed"
        case moves.JudgeDrop():
            return f"{_name(names, move.dropper)}'s drop settled"
        case moves.Draw():
            card = f"{move.card.label} " if move.card else ""
            pile = "stock" if move.source == "stock" else "discards"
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
            return f"{who} found the stock empty"
        case moves.Reveal():
            return f"{who} showed {labels(move.cards) if move.cards else move.total}"
        case _:
            return _FIXED_DESCRIPTIONS[type(move)]


def summarize_rules(rules: HouseRules) -> list[str]:
    """Summarizes the rules in a few lines, to be read aloud before the first deal."""

    def house_note(*names: str) -> str:
        return " (house rule)" if any(is_house_rule(rules, name) for name in names) else ""

    def worth(name: str) -> str:
        return pluralize(getattr(rules, name), "win") + house_note(name)

    hit = {"stack": "Each hit on your spread", "once": "Being hit, however often,"}.get(rules.hit_wait)
    goal = "Play until you stop"
    if rules.target:
        goal = f"First to {worth('target')}"
    stake = rules.stake and format_amount(rules.stake, rules)
    # A line that does not apply evaluates to a falsy value, and is dropped below.
    lines = [
        f"{goal}. {rules.hand_size} cards each{house_note('hand_size')}.",
        stake and f"A win takes {stake} from each other player, and a double twice that.",
        stake and _CATCH_PAYS_DESCRIPTIONS[rules.catch_pays],
        rules.deck == 40 and "The 8s, 9s and 10s are left out, so a run goes 6-7-J.",
        rules.wild_deuces and "Deuces are wild, but a spread needs two cards that stand for themselves.",
        f"Aces count 1 and pictures 10. Aces are {'high or low' if rules.ace_high else 'low'} in a run"
        f"{house_note('ace_high')}.",
        f"Drop at the start of your turn, from round {rules.opening_wait + 1}{house_note('opening_wait')}."
        + (" The others then have one more turn." if rules.final_turns else ""),
        f"{hit} costs you a turn's wait{house_note('hit_wait')}."
        if hit
        else "A hit on your spread brings no wait.",
        rules.spread_wait
        and f"After laying a spread, wait {pluralize(rules.spread_wait, 'turn')} (house rule).",
        f"The lowest hand wins. A tie {'catches' if rules.drop_tie == 'caught' else 'goes to'} the dropper"
        f"{house_note('drop_tie')}. A catch is worth {worth('catch_points')}.",
        rules.drop_limit and f"Drop with more than {rules.drop_limit}, and the lowest opponent catches you.",
        rules.empty_stock == "redeal" and "If the stock runs out, deal again.",
        rules.next_dealer == "winner" and "The winner deals next.",
        f"Going out with no discard is a tonk out, worth {worth('tonk_out_points')}.",
        f"Dealt {format_ranges(rules.opening_totals)}{house_note('opening_totals')}? Say so at once, for "
        f"{worth('opening_points')}."
        if rules.opening_totals
        else "There is no opening tonk.",
        rules.turn_seconds and f"A turn lasts {rules.turn_seconds} seconds.",
    ]
    return [line for line in lines if isinstance(line, str)]


def describe_setting(rules: HouseRules, name: str) -> str:
    value, setting = getattr(rules, name), SETTINGS[name]
    if not isinstance(setting.values, range):
        return setting.values[value]
    return (format_ranges(value) if setting.many else "" if value is None else str(value)) or "Off"


_CATCH_PAYS_DESCRIPTIONS = {
    "plain": "A caught dropper pays like any other loser.",
    "each_lower": "A caught dropper pays double to everyone who is level or lower.",
    "double": "A caught dropper pays the winner double.",
    "covers": "A caught dropper pays for everyone.",
}
_FIXED_DESCRIPTIONS: dict[type, str] = {
    moves.CorrectTracking: "The table corrected the referee",
    moves.RewriteHand: "An earlier move of this hand was changed",
    moves.AbandonHand: "The hand was abandoned",
    moves.Reseat: "The seats changed",
    moves.SetRules: "The rules changed",
    moves.AdjustScores: "Scores were carried over",
    moves.AwardToLeader: "The table finished the night",
    moves.CancelMatch: "The match was ended early",
}


def _is_incidental(move: moves.Move) -> bool:
    is_unnamed_discard = isinstance(move, moves.Discard) and not move.card
    return is_unnamed_discard or isinstance(move, moves.PassTo | moves.CorrectTracking | moves.AbandonHand)


def _name(names: Sequence[str], player: int) -> str:
    """Returns a player's name. An undone step may refer to a player whose joining was also undone."""
    return names[player] if player < len(names) else "A new player"
