"""Routes for camera frames, photos of the table, and the players' answers. Frames are never stored."""

from dataclasses import asdict
from io import BytesIO

from flask import Blueprint, redirect, request, send_file
from werkzeug import Response

from referee.errors import Busy, Stale, StateConflict
from referee.matches import photo_catch_up
from referee.matches.camera_sessions import CameraInUse, CameraSessionEnded
from referee.web.access import caller
from referee.web.context import household, match_service, secure_origin, site
from referee.web.pages import table_place
from referee.web.pages.join import join_link
from referee.web.pages.table import table_fragment
from referee.web.request_body import json_body, read_uploaded_photo, uploaded_file
from referee.web.responses import as_json
from referee.web.schemas.requests import CameraSeatsSchema, PhotoCatchUpSchema

MAX_FRAME_BYTES = 4_000_000

pages = Blueprint("camera", __name__, url_prefix="/matches/<match_id>/camera")


@pages.get("/secure")
def secure(match_id: str) -> Response:
    """Leads to the match over https by way of a join link, since a browser may keep its cookie from there."""
    table, origin = match_service().table(match_id), secure_origin()
    if origin is None:
        raise StateConflict("The camera can't be set up right now. The app's window on the laptop says why.")
    return redirect(f"{join_link(origin, household().keys.household)}&camera={table.id}")


@pages.post("/start")
def start(match_id: str) -> Response:
    try:
        token = household().cameras.start(match_id, "take_over" in request.form)
        _enforce_camera_limit(token)
        return as_json({"token": token})
    except CameraInUse as in_use:
        return as_json({"in_use": str(in_use)})
    except (StateConflict, Busy) as not_yet:  # The camera waits, and so carries over to the next match.
        return as_json({"not_yet": str(not_yet)})


@pages.post("/frames")
def frame(match_id: str) -> Response:
    """Takes a frame. A request with no image is a heartbeat, meaning that nothing has changed.

    A heartbeat marked `frozen` means that the video has stopped.
    """
    cameras, token = household().cameras, request.args.get("token", "")
    try:
        if request.mimetype == "multipart/form-data":
            image = uploaded_file("frame", MAX_FRAME_BYTES, "A frame is at most 4 MB.").read()
            response = cameras.frame(token, image)
        else:
            response = cameras.heartbeat(token, "frozen" in request.args)
    except CameraSessionEnded:
        return as_json({"is_stopped": True})
    _enforce_camera_limit(token)
    return as_json({"wants_frame": response.wants_frame})


@pages.post("/view")
def view(match_id: str) -> Response:
    dragged = CameraSeatsSchema().load(json_body())["seats"]
    return as_json({"view": household().cameras.view(request.args.get("token", ""), dragged)})


@pages.post("/seats")
def seats(match_id: str) -> Response:
    """Returns the match's order, by name."""
    body, token = CameraSeatsSchema().load(json_body()), request.args.get("token", "")
    device = caller().device if body["fix_order"] else None
    try:
        match = household().cameras.place_seats(token, body["seats"], device).match
    except CameraSessionEnded:
        return as_json({"is_stopped": True})
    return as_json({"order": [match.name(player) for player in match.order]})


@pages.get("/recording.gz")
def recording(match_id: str) -> Response:
    earlier = table_place.locate(match_service().table(match_id)).earlier_ids
    content = BytesIO(household().cameras.recording([match_id, *reversed(earlier)]))
    response = send_file(content, "application/gzip", True, "tonk-hand.jsonl.gz", conditional=False)
    response.cache_control.private = True
    return response


@pages.post("/stop")
def stop(match_id: str) -> Response:
    household().cameras.stop(request.args.get("token", ""))
    return as_json({})


@pages.post("/questions/<int:question>/<int:choice>")
def answer(match_id: str, question: int, choice: int) -> Response:
    household().cameras.answer(match_id, question, choice, caller().device)
    return table_fragment(match_id)


@pages.post("/offers/<int:offer>")
def confirm(match_id: str, offer: int) -> Response:
    household().cameras.confirm(match_id, offer)
    return table_fragment(match_id)


@pages.post("/photo")
def photo(match_id: str) -> Response:
    reading, _ = read_uploaded_photo(jokers=match_service().table(match_id).match.rules.jokers)
    table = match_service().table(match_id)
    progress = photo_catch_up.catch_up(table, photo_catch_up.find_groups(table, reading))
    return as_json(asdict(reading) | {"progress": progress, "deck": table.match.rules.cards})


@pages.post("/photo/answers")
def photo_answers(match_id: str) -> Response:
    body, table = PhotoCatchUpSchema().load(json_body()), match_service().table(match_id)
    if body["version"] != table.version:
        raise Stale("The game has moved on since that photo. Take it again.")
    return as_json({"progress": photo_catch_up.catch_up(table, body["groups"], body["answers"])})


def _enforce_camera_limit(token: str) -> None:
    if host := site().host:
        host.admit_camera(household(), token)
