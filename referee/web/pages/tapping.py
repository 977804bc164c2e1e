"""A step from a page: it may need turns passed first, and if it is refused it comes back with ways on."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from flask import url_for
from msgspec.structs import replace

from referee.assist.narration import describe_step
from referee.assist.taps import Tap, moves_for, not_out_yet
from referee.assist.ways import Way, ways_on
from referee.errors import JustScored, Stale
from referee.rules.facts import HandEnded
from referee.rules.moves import Declare, Settle
from referee.rules.refusals import Invalid, Refusal
from referee.rules.words import listing
from referee.service import Step, Table
from referee.web.access import caller
from referee.web.bodies import step_request
from referee.web.schemas.requests import TapSchema
from referee.web.services import referee

JUST_NOW = timedelta(minutes=1)
_SCHEMA = TapSchema()


def take_tap(match_id: str, sent: Mapping[str, Any]) -> Table:
    body = _SCHEMA.load(sent)
    tap = Tap(**{name: body[name] for name in Tap.__struct_fields__ if name in body})
    if not (tap.moves or tap.not_out or tap.replace):
        raise Invalid("moves", "give at least one move.")
    try:
        return referee().step(match_id, lambda table: _plan(table, tap), step_request(body))
    except Stale as stale:
        table = referee().table(match_id)
        raise _offering(_just_scored(table, tap) or _overtaken(table), table, tap) from stale
    except Refusal as refusal:
        if "move" in refusal.details or isinstance(refusal, JustScored):
            _offering(refusal, referee().table(match_id), tap)
        raise


def latest_news(table: Table) -> str:
    played = table.timeline
    if played.last is None:
        return ""
    if played.last.kind == "undo":
        return f"Undone: {describe_step(played.undone[-1].moves, table.match.names)}"
    return describe_step(played.standing[-1].moves, table.match.names)


def _plan(table: Table, tap: Tap) -> Step:
    if tap.not_out:
        return Step(not_out_yet(table.timeline.previous, table.match), replaces_last=True)
    if question := _just_scored(table, tap):
        raise question
    return Step(moves_for(table.match, tap))


def _just_scored(table: Table, tap: Tap) -> JustScored | None:
    """Two people often reach for their phones when a hand ends, and it must count once."""
    if tap.again or not any(isinstance(move, Declare | Settle) for move in tap.moves):
        return None
    since = referee().clock() - JUST_NOW
    for entry in reversed(table.timeline.standing):
        if entry.at < since:
            break
        if any(isinstance(fact, HandEnded) for fact in entry.facts):
            if entry.device == caller().device:
                break
            winners = listing(map(table.match.name, table.match.finished[-1].result.winners))
            scored = f"scored for {winners}" if winners else "called a redeal"
            return JustScored(
                f"That hand was just {scored}." + ("" if table.match.over else " Another hand?")
            )
    return None


def _overtaken(table: Table) -> Stale:
    return Stale(f"Yours was not entered, because the match had moved on. {latest_news(table)}.")


def _offering(refusal: Refusal, table: Table, tap: Tap) -> Refusal:
    if isinstance(refusal, JustScored):
        ways = [] if table.match.over else [Way("Yes, another hand", replace(tap, again=True))]
    else:
        ways = [] if isinstance(refusal, Stale) else ways_on(table.match, tap, refusal)
    refusal.details.update(ways=ways, version=table.version)
    if "move" in refusal.details and table.match.hand:
        refusal.details["mend"] = url_for("mend.moves", match_id=table.id)
    return refusal
