"""Describes a match's last log entry, for phones to show or speak."""

from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages import reasons
from referee.rules.messages.amounts import describe_payments
from referee.rules.messages.descriptions import describe_step
from referee.rules.messages.share_text import match_outcome
from referee.rules.model.facts import HandEnded, MatchAwardedToLeader, WaitRaised
from referee.rules.scoring.payments import settle_up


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
        payments = describe_payments(settle_up(match.chips), match.names, match.rules)
        return " ".join([f"{''.join(match_outcome(match))}.", *payments])
    if any(isinstance(fact, HandEnded) for fact in facts):
        result = match.finished[-1].result
        champion = "" if match.winner is None else f" {match.name(match.winner)} wins the match."
        return f"{reasons.headline(result, match.names)}. {reasons.explain(result, match.names)}{champion}"
    waiting = {fact.player for fact in facts if isinstance(fact, WaitRaised)}
    return " ".join(reasons.explain_wait(match, player) for player in match.order if player in waiting)
