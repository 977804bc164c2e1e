"""The large read-only scoreboard, for a TV or a spectator."""

from typing import Any

from flask import Blueprint, Response, render_template, url_for

from referee.matches.last_event import describe_last_entry
from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages import amounts, reasons, share_text
from referee.rules.scoring.match_winner import leader
from referee.web import access
from referee.web.context import badges, household, match_service
from referee.web.pages import score_view, table_view
from referee.web.polling import poll_response

pages = Blueprint("scoreboard", __name__, url_prefix="/watch")


@pages.get("")
def page() -> str:
    return _render(_home_url())


@pages.get("/now")
def board() -> Response:
    home_url = _home_url()  # It differs between phones, which otherwise share one rendering.
    return poll_response(f"board {home_url}", lambda: _render(home_url, fragment=True))


def _home_url() -> str:
    """Returns "" for a screen that can only watch, in all of its households."""
    if access.caller().role == "player":
        return url_for("home.page")
    return url_for("home.page", household=None) if "player" in access.other_households().values() else ""


def _render(home_url: str, **options: bool) -> str:
    shown = household().matches.current()
    values = _match_values(match_service().table(shown.id)) if shown else {"match": None}
    return render_template("watch.html", home_url=home_url, **values, **options)


def _match_values(table: LoadedMatch) -> dict[str, Any]:
    """Leaves out `table`, which would tie the page to one match and stop it from following the next."""
    match, values = table.match, score_view.score_values(table)
    headline, sentences = _describe_now(table, values["banner"])
    return values | {
        "match": match,
        "players": badges(match.players),
        "crowned": match.winner if match.over else leader(match),
        "timer": table.header.timer,
        "headline": headline,
        "text": " ".join(filter(None, sentences)),
        "event": table_view.last_event(table)["event"],
        "version": table.version,
    }


def _describe_now(table: LoadedMatch, banner: score_view.Banner | None) -> tuple[str, list[str]]:
    """Returns a headline, and the sentences under it."""
    match, names = table.match, table.match.names
    if match.over:  # After an edit, the last hand may not be the one that won.
        end = score_view.game_over_values(table, tonight={})
        payments = [f"{line}." for line in end["payments"]]
        return "".join(share_text.match_outcome(match)), [end["why"], *payments]
    if hand := match.hand:
        headline = "Show your cards" if hand.turn is None else f"{names[hand.turn]}'s turn"
        return headline, [describe_last_entry(table)]
    if banner is None:
        return "Ready to play", [f"{names[match.dealer]} deals."]
    if scored := banner.scored:
        payments = amounts.describe_payments(scored.result.payments, names, scored.rules)
        return banner.headline, [reasons.explain(scored.result, names), *payments]
    return banner.headline, [banner.text]
