"""Questions to ask before entering a legal tap that is ambiguous or may do more than the user meant."""

from msgspec.structs import replace

from referee.assist import edit_moves
from referee.assist.contradictions import find_contradictions
from referee.assist.prompts import PromptOption, TapPrompt
from referee.assist.tap_moves import Tap, Topic, losers_of, moves_for, scored_in
from referee.rules.grammar import join_words, pluralize
from referee.rules.messages.descriptions import describe_move
from referee.rules.model.moves import (
    AbandonHand,
    AdjustScores,
    AmendResult,
    AwardToLeader,
    DeclareResult,
    Hit,
    JudgeDrop,
    Reseat,
    SetRules,
)
from referee.rules.model.state import Match
from referee.rules.play.decide import decide
from referee.rules.scoring.payments import depends_on_dropper, depends_on_who_was_lower


def find_question(match: Match, tap: Tap) -> TapPrompt | None:
    """Returns the first unanswered question about the tap. Raises the refusal if its result is illegal."""
    questions = _QUESTIONS if tap.moves else (_ask_remove_hits,)
    prompts = (ask(match, tap) for ask in questions)
    return next((replace(prompt, is_question=True) for prompt in prompts if prompt), None)


def mark_answered(tap: Tap, topic: Topic) -> Tap:
    return replace(tap, answered=(*tap.answered, topic))


def new_names(match: Match, move: Reseat) -> dict[int, str]:
    """Maps each player whose seat is being given a brand-new name to that name."""
    added = dict(enumerate(move.add, len(match.players)))
    return {
        old: name
        for old, new in zip(match.order, move.order, strict=False)
        if old not in move.order and isinstance(name := added.get(new), str)
    }


def _ask_overrule(match: Match, tap: Tap) -> TapPrompt | None:
    move = tap.moves[-1]
    if not isinstance(move, DeclareResult | JudgeDrop) or "overruling" in tap.answered:
        return None
    if isinstance(move, JudgeDrop) or move.ending != "caught":  # A catch may still lack its dropper.
        decide(match, tap.moves)
    if overruled := find_contradictions(match, move):
        anyway = PromptOption("Put it in the tally anyway", mark_answered(tap, "overruling"), overrules=True)
        return TapPrompt(" ".join(overruled), (anyway,))
    return None


def _ask_dropper(match: Match, tap: Tap) -> TapPrompt | None:
    move = tap.moves[-1]
    if (
        not isinstance(move, DeclareResult | AmendResult)
        or move.ending != "caught"
        or "dropper" in tap.answered
    ):
        return None
    if _known_dropper(match, move) is not None or not move.winners:
        return None
    options = [
        PromptOption(match.name(player), replace(tap, moves=(*tap.moves[:-1], replace(move, dropper=player))))
        for player in losers_of(match, move)
    ]
    if options and not depends_on_dropper(scored_in(match, move).rules):
        options.append(PromptOption("Leave it unsaid", mark_answered(tap, "dropper"), overrules=True))
    return TapPrompt("Who dropped?", tuple(options)) if options else None


def _ask_also_lower(match: Match, tap: Tap) -> TapPrompt | None:
    move = tap.moves[-1]
    if (
        not isinstance(move, DeclareResult | AmendResult)
        or move.ending != "caught"
        or "also_lower" in tap.answered
    ):
        return None
    dropper = _known_dropper(match, move)
    left = [player for player in losers_of(match, move) if player not in (dropper, *move.also_lower)]
    if dropper is None or not left or not depends_on_who_was_lower(scored_in(match, move).rules):
        return None
    options = [PromptOption("Nobody else", mark_answered(tap, "also_lower"))]
    for player in left:
        changed = replace(move, dropper=dropper, also_lower=(*move.also_lower, player))
        options.append(PromptOption(match.name(player), replace(tap, moves=(*tap.moves[:-1], changed))))
    return TapPrompt(f"Who else was level with {match.name(dropper)}, or lower?", tuple(options))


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
    if after.winner == match.winner:
        return None
    if after.winner is None and after.over:
        outcome, label = "the lead is shared, and nobody wins the match.", "Leave it shared"
    elif after.winner is None:
        outcome, label = "nobody has won the match yet, and play goes on.", "Reopen the match"
    else:
        name = after.name(after.winner)
        if after.went_to_leader:
            why = "leads"
        elif isinstance(move, AmendResult):
            why = "got there first"
        else:
            why = f"has {pluralize(after.points[after.winner], 'win')}"
        outcome, label = f"{name} {why}, and wins the match.", f"Give {name} the match"
        if match.hand:
            outcome += " The hand in play ends."
        if isinstance(move, AmendResult):
            outcome += " Every hand stays on record."
    go_ahead = PromptOption(label, mark_answered(tap, "match_winner"), overrules=True)
    return TapPrompt(f"With that change, {outcome}", (go_ahead,))


def _ask_abandon(match: Match, tap: Tap) -> TapPrompt | None:
    if match.hand is None or not isinstance(tap.moves[0], Reseat | SetRules | AwardToLeader):
        return None
    what = {
        Reseat: "The seats can change",
        SetRules: "The rules can change",
        AwardToLeader: "The night can finish",
    }
    abandon = PromptOption(
        "Abandon the hand", replace(tap, moves=(AbandonHand(), *tap.moves)), overrules=True
    )
    asked = f"{what[type(tap.moves[0])]} only between hands. Abandon this one? Nobody scores for it."
    return TapPrompt(asked, (abandon,))


def _ask_rename(match: Match, tap: Tap) -> TapPrompt | None:
    move = tap.moves[-1]
    for player, name in new_names(match, move).items() if isinstance(move, Reseat) else ():
        if player not in (*tap.renamed, *tap.leaving):
            old = match.name(player)
            options = (
                PromptOption(f"Rename {old} to {name}", replace(tap, renamed=(*tap.renamed, player))),
                PromptOption(f"{name} is a new player", replace(tap, leaving=(*tap.leaving, player))),
            )
            return TapPrompt(f"Is {name} the same person as {old}?", options)
    return None


def _ask_remove_hits(match: Match, tap: Tap) -> TapPrompt | None:
    if match.hand is None or tap.replace is None or "overruling" in tap.answered:
        return None
    left = edit_moves.replace_move(match.hand, tap.replace, ())
    hits = [move for move in match.hand.moves[tap.replace + 1 :] if isinstance(move, Hit)]
    lost = [hit for hit in hits if not any(isinstance(move, Hit) and move.card == hit.card for move in left)]
    if not lost:
        return None
    described = join_words(f"“{describe_move(hit, match.names)}”" for hit in lost)
    remove = PromptOption("Remove them all", mark_answered(tap, "overruling"), overrules=True)
    return TapPrompt(f"Without that spread, {described} goes too, with any wait that it cost.", (remove,))


_QUESTIONS = (_ask_overrule, _ask_dropper, _ask_also_lower, _ask_rename, _ask_abandon, _ask_match_winner)
