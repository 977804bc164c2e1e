"""The form for who is playing. Each seat is a hidden field, which js/setup/seat-editor.js fills in."""

from dataclasses import dataclass

from flask import Blueprint, Response, request, url_for

from referee.matches.badges import Badge
from referee.matches.loaded_match import LoadedMatch
from referee.matches.seat_changes import known_names, preview_badges
from referee.rules.model.base_types import MAX_SEATS, MIN_SEATS
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid
from referee.store.name_validation import MAX_NAME_LENGTH, clean_name
from referee.web.context import household, match_service
from referee.web.pages import form_fields
from referee.web.responses import as_json

pages = Blueprint("seats_form", __name__)


@dataclass(frozen=True)
class SeatEditor:
    """What macros/seats.html shows."""

    seated: list[Badge]
    dealer: int
    """The dealer's seat."""
    known: list[str]
    badges_url: str
    players: tuple[int, ...] = ()
    """In a match, the player in each seat."""
    can_rename: bool = False
    can_clear: bool = False
    """Whether those seated are still in another game, so that this one may be for other people."""
    max_seats: int = MAX_SEATS
    max_name_length: int = MAX_NAME_LENGTH


def editor_for_new_match(last: Match | None) -> SeatEditor:
    """Starts from the last match's seats, with the deal where that match left it."""
    seated = preview_badges(household(), last.seated_names if last else [], None, {})
    dealer = last.order.index(last.dealer) if last else 0
    known, is_playing = known_names(household()), last is not None and not last.over
    return SeatEditor(seated, dealer, known, url_for("seats_form.badges"), can_clear=is_playing)


def editor_for_match(table: LoadedMatch) -> SeatEditor:
    match = table.match
    return SeatEditor(
        seated=preview_badges(household(), match.seated_names, table, {}),
        dealer=match.order.index(match.dealer),
        known=list(dict.fromkeys([*match.names, *known_names(household())])),
        badges_url=url_for("seats_form.badges", match=table.id),
        players=match.order,
        can_rename=table.is_real,
    )


@pages.post("/seats/badges")
def badges() -> Response:
    """Returns the color and initial that each seat will have. It stores nothing."""
    table = match_service().table(request.args["match"]) if "match" in request.args else None
    names = [clean_name(request.form[f"name{row}"], "players") for row in _filled_rows()]
    return as_json(preview_badges(household(), names, table, read_renamed(table) if table else {}))


def read_seats() -> tuple[list[str], int | None]:
    """Returns the names in order of play, and the dealer's seat. A name that was only typed sits last."""
    rows = _filled_rows()
    names = [clean_name(request.form[f"name{row}"], "players") for row in rows]
    if typed := request.form.get("new_name", "").strip():
        names.append(clean_name(typed, "new_name"))
    if len(names) < MIN_SEATS:
        raise Invalid("players", "Tonk takes at least two players. Add who's playing.")
    dealer = form_fields.read_choice("dealer", rows)
    return names, None if dealer is None else rows.index(dealer)


def read_renamed(table: LoadedMatch) -> dict[int, int]:
    """Maps each seat whose name was corrected to its player."""
    seated = table.match.order if table.is_real else ()
    chosen = (form_fields.read_choice(f"renamed{row}", seated) for row in _filled_rows())
    return {seat: player for seat, player in enumerate(chosen) if player is not None}


def _filled_rows() -> list[int]:
    return [row for row in range(MAX_SEATS) if request.form.get(f"name{row}", "").strip()]
