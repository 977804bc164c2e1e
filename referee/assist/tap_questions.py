"""What to ask before entering a tap that is legal, but could mean two things or do more than was meant."""

from collections.abc import Callable

from msgspec.structs import replace

from referee.assist import hand_edits
from referee.assist.contradictions import overruled_by
from referee.assist.prompts import PromptOption, TapPrompt
from referee.assist.tap_moves import Tap, Topic, moves_for, others_in, rules_of
from referee.rules.messages.descriptions import describe
from referee.rules.model.moves import Abandon, Adjust, Amend, Declare, Finish, Hit, Reseat, SetRules, Settle
from referee.rules.model.state import Match
from referee.rules.play.decide import decide
from referee.rules.scoring.payments import depends_on_dropper, depends_on_who_was_lower
from referee.rules.text_format import count, listing


def question_about(match: Match, tap: Tap) -> TapPrompt | None:
    """The first that the table has not yet answered. Raises the refusal of a result that is not legal."""
    questions = _QUESTIONS if tap.moves else (_losing_hits,)
    return next(filter(None, (ask(match, tap) for ask in questions)), None)


def answering(tap: Tap, topic: Topic) -> Tap:
    return replace(tap, answered=(*tap.answered, topic))


def new_names(match: Match, move: Reseat) -> dict[int, str]:
    """For each player whose seat now has a name that nobody has played under, that name."""
    added = dict(enumerate(move.add, len(match.players)))
    return {
        old: name
        for old, new in zip(match.order, move.order, strict=False)
        if old not in move.order and isinstance(name := added.get(new), str)
    }


def _overruling(match: Match, tap: Tap) -> TapPrompt | None:
    move = tap.moves[-1]
    if not isinstance(move, Declare | Settle) or "overruling" in tap.answered:
        return None
    if isinstance(move, Settle) or move.ending != "caught":  # A catch may still lack its dropper.
        decide(match, tap.moves)
    if overruled := overruled_by(match, move):
        anyway = PromptOption("Put it in the tally anyway", answering(tap, "overruling"), overrules=True)
        return TapPrompt(" ".join(overruled), (anyway,), is_question=True)
    return None


def _who_dropped(match: Match, tap: Tap) -> TapPrompt | None:
    move = tap.moves[-1]
    if not isinstance(move, Declare | Amend) or move.ending != "caught" or "dropper" in tap.answered:
        return None
    if _dropper_in(match, move) is not None or not move.winners:
        return None
    ways = [
        PromptOption(match.name(player), replace(tap, moves=(*tap.moves[:-1], replace(move, dropper=player))))
        for player in others_in(match, move)
    ]
    if ways and not depends_on_dropper(rules_of(match, move)):
        ways.append(PromptOption("Leave it unsaid", answering(tap, "dropper"), overrules=True))
    return TapPrompt("Who dropped?", tuple(ways), is_question=True) if ways else None


def _who_else_was_lower(match: Match, tap: Tap) -> TapPrompt | None:
    move = tap.moves[-1]
    if not isinstance(move, Declare | Amend) or move.ending != "caught" or "also_lower" in tap.answered:
        return None
    dropper = _dropper_in(match, move)
    left = [player for player in others_in(match, move) if player not in (dropper, *move.also_lower)]
    if dropper is None or not left or not depends_on_who_was_lower(rules_of(match, move)):
        return None
    more = (replace(move, dropper=dropper, also_lower=(*move.also_lower, player)) for player in left)
    ways = [
        PromptOption(match.name(each.also_lower[-1]), replace(tap, moves=(*tap.moves[:-1], each)))
        for each in more
    ]
    nobody = PromptOption("Nobody else", answering(tap, "also_lower"))
    return TapPrompt(
        f"Who else was level with {match.name(dropper)}, or lower?", (nobody, *ways), is_question=True
    )


def _dropper_in(match: Match, move: Declare | Amend) -> int | None:
    others = others_in(match, move)
    followed = match.hand.dropper if match.hand and isinstance(move, Declare) else None
    known = (move.dropper, followed if followed in others else None, others[0] if len(others) == 1 else None)
    return next((player for player in known if player is not None), None)


def _match_winner(match: Match, tap: Tap) -> TapPrompt | None:
    move = tap.moves[-1]
    if not isinstance(move, Amend | SetRules | Adjust) or "match_winner" in tap.answered:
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
        why = (
            "got there first"
            if isinstance(move, Amend)
            else f"has {count(after.points[after.winner], 'win')}"
        )
        why = "leads" if after.went_to_leader else why
        outcome, label = f"{name} {why}, and wins the match.", f"Give {name} the match"
        outcome += " The hand in play ends." * bool(match.hand)
        outcome += " Every hand stays on record." * isinstance(move, Amend)
    go_ahead = PromptOption(label, answering(tap, "match_winner"), overrules=True)
    return TapPrompt(f"With that change, {outcome}", (go_ahead,), is_question=True)


def _abandoning(match: Match, tap: Tap) -> TapPrompt | None:
    if match.hand is None or not isinstance(tap.moves[0], Reseat | SetRules | Finish):
        return None
    what = {Reseat: "The seats can change", SetRules: "The rules can change", Finish: "The night can finish"}
    abandon = PromptOption("Abandon the hand", replace(tap, moves=(Abandon(), *tap.moves)), overrules=True)
    asked = f"{what[type(tap.moves[0])]} only between hands. Abandon this one? Nobody scores for it."
    return TapPrompt(asked, (abandon,), is_question=True)


def _mended_name(match: Match, tap: Tap) -> TapPrompt | None:
    move = tap.moves[-1]
    for player, name in new_names(match, move).items() if isinstance(move, Reseat) else ():
        if player not in (*tap.renamed, *tap.leaving):
            old = match.name(player)
            ways = (
                PromptOption(f"Rename {old} to {name}", replace(tap, renamed=(*tap.renamed, player))),
                PromptOption(f"{name} is a new player", replace(tap, leaving=(*tap.leaving, player))),
            )
            return TapPrompt(f"Is {name} the same person as {old}?", ways, is_question=True)
    return None


def _losing_hits(match: Match, tap: Tap) -> TapPrompt | None:
    if match.hand is None or tap.replace is None or "overruling" in tap.answered:
        return None
    left = hand_edits.changed(match.hand, tap.replace, ())
    hits = [move for move in match.hand.moves[tap.replace + 1 :] if isinstance(move, Hit)]
    lost = [hit for hit in hits if not any(isinstance(move, Hit) and move.card == hit.card for move in left)]
    if not lost:
        return None
    told = listing(f"“{describe(hit, match.names)}”" for hit in lost)
    remove = PromptOption("Remove them all", answering(tap, "overruling"), overrules=True)
    return TapPrompt(
        f"Without that spread, {told} goes too, with any wait that it cost.", (remove,), is_question=True
    )


_QUESTIONS: tuple[Callable[[Match, Tap], TapPrompt | None], ...] = (
    _overruling,
    _who_dropped,
    _who_else_was_lower,
    _mended_name,
    _abandoning,
    _match_winner,
)
