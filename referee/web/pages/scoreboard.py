"""The large read-only scoreboard, for a TV or a spectator.

It shows the table of `?match=ID`, or every table with `?tables=all`. With neither, it picks one of those, and
its script puts the choice in the address, so that a table that starts later cannot take the screen over.
"""

from typing import Any

from flask import Blueprint, Response, render_template, request, url_for

from referee.matches.card_tables import CardTable
from referee.matches.last_event import describe_last_entry
from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages import amounts, reasons, share_text
from referee.rules.scoring.match_winner import leader
from referee.web import access, own_table
from referee.web.context import badges, household, match_service
from referee.web.pages import hand_view, score_view, table_view
from referee.web.polling import poll_response

ALL_TABLES = "all"

pages = Blueprint("scoreboard", __name__, url_prefix="/watch")


@pages.get("")
def page() -> str:
    return _render(_home_url(), _requested_table())


@pages.get("/now")
def board() -> Response:
    home_url, requested = _home_url(), _requested_table()  # Screens with the same two share one rendering.
    return poll_response(
        f"board {home_url} {requested}",
        lambda: _render(home_url, requested, fragment=True),
        lambda current: f"{current.revision()} {current.cameras.unknown_waits()}",
    )


def _requested_table() -> str | None:
    """Returns a match's id or `ALL_TABLES`. A phone that plays starts from its own table."""
    if request.args.get("tables") == ALL_TABLES:
        return ALL_TABLES
    return request.args.get("match") or own_table.match_id()


def _home_url() -> str:
    """Returns "" for a screen that can only watch, in all of its households."""
    if access.caller().role == "player":
        return url_for("home.page")
    return url_for("home.page", household=None) if "player" in access.other_households().values() else ""


def _render(home_url: str, requested: str | None, **options: bool) -> str:
    overview = household().matches.tables.overview(requested)
    shown = [overview.default] if overview.default else overview.open
    choice: dict[str, Any] = {}
    if requested == ALL_TABLES or len(shown) > 1:
        choice["tables"] = ALL_TABLES
    elif shown:
        choice["match"] = shown[0].anchor_id
    return render_template(
        "watch.html",
        boards=[_board(table) for table in shown],
        choice=choice,
        has_other_tables=any(table not in shown for table in overview.open),
        home_url=home_url,
        **options,
    )


def _board(card_table: CardTable) -> dict[str, Any]:
    table = match_service().table(card_table.current.id)
    match, values = table.match, score_view.score_values(table)
    headline, sentences = _describe_now(table, values["banner"])
    unknown_waits = household().cameras.status(table.id).unknown_waits
    rows = hand_view.seat_rows(match, unknown_waits) if match.hand else []
    if match.phase == "showdown":  # While hands are being counted, a tile's figure is that hand's total.
        values["scores"] = [
            score_view.Score(
                row.player, match.points[row.player], "?" if row.total is None else str(row.total)
            )
            for row in rows
        ]
    return values | {
        "url": url_for("scoreboard.page", match=card_table.anchor_id),
        "match": match,
        "players": badges(match.players),
        "crowned": match.winner if match.over else leader(match),
        "seat_rows": {row.player: row for row in rows},
        "timer": table.header.timer,
        "headline": headline,
        "text": " ".join(filter(None, sentences)),
        "event": table_view.last_event(table)["event"],
        "version": f"{table.id}-{table.version}",
    }


def _describe_now(table: LoadedMatch, banner: score_view.Banner | None) -> tuple[str, list[str]]:
    """Returns a headline, and the sentences under it."""
    match, names = table.match, table.match.names
    if match.over:  # After an edit, the last hand may not be the one that won.
        payments = [f"{line}." for line in share_text.describe_settling_up(match)]
        return "".join(share_text.match_outcome(match)), [score_view.explain_outcome(table), *payments]
    if hand := match.hand:
        headline = "Show your cards" if hand.turn is None else f"{names[hand.turn]}'s turn"
        return headline, [describe_last_entry(table)]
    if banner is None:
        return "Ready to play", [f"{names[match.dealer]} deals."]
    if scored := banner.scored:
        payments = amounts.describe_payments(scored.result.payments, names, scored.rules, match.currency)
        return banner.headline, [reasons.explain(scored.result, names), *payments]
    return banner.headline, [banner.text]
