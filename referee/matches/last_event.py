"""Describes a match's last log entry, for phones to show or speak."""

from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages import reasons
from referee.rules.messages.amounts import describe_payment
from referee.rules.messages.descriptions import describe_step
from referee.rules.messages.share_text import announce_outcome
from referee.rules.model.facts import HandEnded, MatchAwardedToLeader, WaitRaised
from referee.rules.scoring.settlement import settle_up


def describe_last_entry(table: LoadedMatch) -> str:
    timeline = table.timeline
    if timeline.last is None:
        return ""
    if timeline.last.kind == "undo":
        return f"Undone: {describe_step(timeline.undone_steps[-1].moves, table.match.names)}"
    return describe_step(timeline.active_steps[-1].moves, table.match.names)


def announce_last_entry(table: LoadedMatch) -> str:
    """Returns the text to speak for the last entry: the match's outcome, a ruling, or new waits."""
    match, last = table.match, table.timeline.last
    facts = last.facts if last else ()
    if any(isinstance(fact, MatchAwardedToLeader) for fact in facts):
        payments = (f"{describe_payment(payment, match)}." for payment in settle_up(match))
        return " ".join([announce_outcome(match), *payments])
    if any(isinstance(fact, HandEnded) for fact in facts):
        ruling = reasons.announce(match.finished[-1].result, match.names)
        return ruling if match.winner is None else f"{ruling} {announce_outcome(match)}"
    waiting = {fact.player for fact in facts if isinstance(fact, WaitRaised)}
    return " ".join(reasons.explain_wait(match, player) for player in match.order if player in waiting)
