"""A match's last entry, for other phones to show and for any phone to speak."""

from referee.matches.table import Table
from referee.rules.messages import reasons
from referee.rules.messages.amounts import paying
from referee.rules.messages.descriptions import describe_step
from referee.rules.messages.share_text import outcome
from referee.rules.messages.wait_reasons import explain_wait
from referee.rules.model.facts import Finished, HandEnded, WaitRaised
from referee.rules.scoring.payments import settle_up


def latest_news(table: Table) -> str:
    played = table.timeline
    if played.last is None:
        return ""
    if played.last.kind == "undo":
        return f"Undone: {describe_step(played.undone[-1].moves, table.match.names)}"
    return describe_step(played.standing[-1].moves, table.match.names)


def speech(table: Table) -> str:
    """The ruling or the waits that the last step brought."""
    match, last = table.match, table.timeline.last
    facts = last.facts if last else ()
    if any(isinstance(fact, Finished) for fact in facts):
        return " ".join(
            [f"{''.join(outcome(match))}.", *paying(settle_up(match.chips), match.names, match.rules)]
        )
    if any(isinstance(fact, HandEnded) for fact in facts):
        result = match.finished[-1].result
        champion = "" if match.winner is None else f" {match.name(match.winner)} wins the match."
        return f"{reasons.headline(result, match.names)}. {reasons.reason(result, match.names)}{champion}"
    waiting = {fact.player for fact in facts if isinstance(fact, WaitRaised)}
    return " ".join(explain_wait(match, player) for player in match.order if player in waiting)
