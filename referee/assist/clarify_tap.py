"""Questions to ask before entering a legal tap that is ambiguous or may do more than the user meant."""

import dataclasses

from msgspec.structs import replace

from referee.assist import edit_moves
from referee.assist.contradictions import find_contradictions
from referee.assist.prompts import PromptOption, TapPrompt
from referee.assist.tap_moves import Tap, Topic, losers_of, moves_for, scored_in
from referee.rules.grammar import join_words, pluralize
from referee.rules.messages.amounts import format_amount, stake_noun
from referee.rules.messages.descriptions import describe_move
from referee.rules.model.moves import (
    AbandonHand,
    AdjustScores,
    AmendResult,
    AwardToLeader,
    DeclareResult,
    JudgeDrop,
    Reseat,
    SetRules,
)
from referee.rules.model.state import Match
from referee.rules.play.decide import decide, is_legal
from referee.rules.scoring.payments import depends_on_dropper, depends_on_who_was_lower


def find_question(match: Match, tap: Tap) -> TapPrompt | None:
    """Returns the first unanswered question about the tap. Raises the refusal if its result is illegal."""
    questions = _QUESTIONS if tap.moves else (_ask_remove_hits,)
    prompts = (ask(match, tap) for ask in questions)
    return next((replace(prompt, is_question=True) for prompt in prompts if prompt), None)


def mark_answered(tap: Tap, topic: Topic) -> Tap:
    return replace(tap, answered=(*tap.answered, topic))


def _ask_overrule(match: Match, tap: Tap) -> TapPrompt | None:
    move = tap.moves[-1]
    if not isinstance(move, DeclareResult | JudgeDrop) or "overruling" in tap.answered:
        return None
    if isinstance(move, JudgeDrop) or move.ending != "caught":  # A catch may still lack its dropper.
        decide(match, tap.moves)
    if overruled := find_contradictions(match, move):
        anyway = PromptOption("Score it anyway", mark_answered(tap, "overruling"), overrules=True)
        return TapPrompt(" ".join(overruled), (anyway,), title="That doesn't match the hand")
    return None


def _ask_dropper(match: Match, tap: Tap) -> TapPrompt | None:
    move = _unanswered_catch(tap, "dropper")
    if move is None or _known_dropper(match, move) is not None or not move.winners:
        return None
    options = [
        PromptOption(match.name(player), replace(tap, moves=(*tap.moves[:-1], replace(move, dropper=player))))
        for player in losers_of(match, move)
    ]
    if options and not depends_on_dropper(scored_in(match, move).rules):
        options.append(PromptOption("Skip", mark_answered(tap, "dropper"), overrules=True))
    return TapPrompt(title="Who dropped?", options=tuple(options)) if options else None


def _ask_also_lower(match: Match, tap: Tap) -> TapPrompt | None:
    move = _unanswered_catch(tap, "also_lower")
    if move is None:
        return None
    dropper = _known_dropper(match, move)
    left = [player for player in losers_of(match, move) if player not in (dropper, *move.also_lower)]
    if dropper is None or not left or not depends_on_who_was_lower(scored_in(match, move).rules):
        return None
    options = [PromptOption("Nobody else", mark_answered(tap, "also_lower"))]
    for player in left:
        changed = replace(move, dropper=dropper, also_lower=(*move.also_lower, player))
        options.append(PromptOption(match.name(player), replace(tap, moves=(*tap.moves[:-1], changed))))
    name = match.name(dropper)
    message = f"{name} pays double to everyone who was tied or lower."
    return TapPrompt(message, tuple(options), title=f"Who else tied or beat {name}?")


def _unanswered_catch(tap: Tap, topic: Topic) -> DeclareResult | AmendResult | None:
    """Returns the tap's result if it is a catch, and the question on this topic is still open."""
    move = tap.moves[-1]
    if isinstance(move, DeclareResult | AmendResult) and move.ending == "caught":
        return None if topic in tap.answered else move
    return None


def _known_dropper(match: Match, move: DeclareResult | AmendResult) -> int | None:
    others = losers_of(match, move)
    followed = match.hand.dropper if match.hand and isinstance(move, DeclareResult) else None
    known = (move.dropper, followed if followed in others else None, others[0] if len(others) == 1 else None)
    return next((player for player in known if player is not None), None)


def _ask_match_winner(match: Match, tap: Tap) -> TapPrompt | None:
    move = tap.moves[-1]
    if not isinstance(move, AmendResult | SetRules | AdjustScores) or "match_winner" in tap.answered:
        return None
    after = decide(match, moves_for(match, tap)).match
    if (after.over, after.winner) == (match.over, match.winner):
        return None
    if after.winner is None and after.over:
        title, label = "End in a tie?", "Call it a tie"
        outcome = "the lead is tied, so nobody wins the game."
    elif after.winner is None:
        title, label = "Reopen the game?", "Keep playing"
        outcome = "nobody has won yet, so the game goes on."
    else:
        name = after.name(after.winner)
        if after.went_to_leader:
            why = "is in the lead"
        elif isinstance(move, AmendResult):
            why = "got there first"
        else:
            why = f"has {pluralize(after.points[after.winner], 'win')}"
        title, label = "Change the winner?" if match.over else "End the game?", f"Give {name} the game"
        outcome = f"{name} {why} and wins the game."
        if match.hand:
            outcome += " The hand you're playing won't count."
        if isinstance(move, AmendResult):
            outcome += " Every hand stays in the history."
    go_ahead = PromptOption(label, mark_answered(tap, "match_winner"), overrules=True)
    return TapPrompt(f"With that change, {outcome}", (go_ahead,), title)


def _ask_keep_stake(match: Match, tap: Tap) -> TapPrompt | None:
    move, stake, unit = tap.moves[-1], match.rules.stake, match.rules.stake_unit
    if not isinstance(move, SetRules) or stake is None or not match.has_balances:
        return None
    if move.rules.stake is not None and move.rules.stake_unit == unit:
        return None
    kept = SetRules(dataclasses.replace(move.rules, stake=stake, stake_unit=unit))
    if match.over and not is_legal(match, kept):
        return None
    amount, owed = format_amount(stake, match.rules, match.currency), stake_noun(match.rules)
    option = PromptOption(f"Change rules, keep {amount} a hand", replace(tap, moves=(*tap.moves[:-1], kept)))
    message = f"This game already has {owed} won and lost. To stop playing for {owed}, start a new game."
    return TapPrompt(message, (option,), title=f"Keep playing for {owed}?")


def _ask_abandon(match: Match, tap: Tap) -> TapPrompt | None:
    if match.hand is None or not isinstance(tap.moves[0], Reseat | SetRules | AwardToLeader):
        return None
    what = {Reseat: "change players", SetRules: "change the rules", AwardToLeader: "end the game"}
    abandon = PromptOption("Throw it in", replace(tap, moves=(AbandonHand(), *tap.moves)), overrules=True)
    asked = f"You can only {what[type(tap.moves[0])]} between hands. Nobody scores for this one."
    return TapPrompt(asked, (abandon,), title="Throw in this hand?")


def _ask_remove_hits(match: Match, tap: Tap) -> TapPrompt | None:
    if match.hand is None or tap.replace is None or "overruling" in tap.answered:
        return None
    if not (lost := edit_moves.hits_on_move(match.hand, tap.replace)):
        return None
    described = join_words(f"“{describe_move(hit, match.names)}”" for hit in lost)
    remove = PromptOption("Remove them all", mark_answered(tap, "overruling"), overrules=True)
    message = f"Removing that spread also removes {described}, and any wait that came with it."
    return TapPrompt(message, (remove,), title="Remove the hits too?")


_QUESTIONS = (
    _ask_overrule,
    _ask_dropper,
    _ask_also_lower,
    _ask_keep_stake,
    _ask_abandon,
    _ask_match_winner,
)
