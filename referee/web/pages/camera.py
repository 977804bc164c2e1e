"""Routes for camera frames, photos of the table, and the players' answers. Frames are never stored."""

from flask import Blueprint, request
from werkzeug import Response

from referee.errors import Busy, Stale, StateConflict
from referee.matches import photo_catch_up
from referee.matches.camera_sessions import CameraInUse, CameraSessionEnded
from referee.web.access import caller
from referee.web.context import household, match_service, site
from referee.web.pages.table import table_fragment
from referee.web.request_body import json_body, read_uploaded_photo, uploaded_file
from referee.web.responses import as_json
from referee.web.schemas.requests import PhotoCatchUpSchema

MAX_FRAME_BYTES = 4_000_000

pages = Blueprint("camera", __name__, url_prefix="/matches/<match_id>/camera")


@pages.post("/start")
def start(match_id: str) -> Response:
    try:
        token = household().cameras.start(match_id, "take_over" in request.form)
        _enforce_camera_limit(token)
        return as_json({"token": token})
    except CameraInUse as in_use:
        return as_json({"in_use": str(in_use)})
    except (
        StateConflict,
        Busy,
    ) as not_yet:  # The camera keeps waiting, so it carries over to the next match.
        return as_json({"not_yet": str(not_yet)})


@pages.post("/frames")
def frame(match_id: str) -> Response:
    """Takes a frame. A request with no image is a heartbeat, meaning that nothing has changed."""
    cameras, token = household().cameras, request.args.get("token", "")
    try:
        if request.mimetype == "multipart/form-data":
            image = uploaded_file("frame", MAX_FRAME_BYTES, "A frame is at most 4 MB.").read()
            receipt = cameras.frame(token, image)
        else:
            receipt = cameras.heartbeat(token)
    except CameraSessionEnded:
        return as_json({"is_stopped": True})
    _enforce_camera_limit(token)
    return as_json({"wants_frame": receipt.wants_frame, "advice": receipt.status.hint})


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
    reading, _ = read_uploaded_photo()
    table = match_service().table(match_id)
    progress = photo_catch_up.sync_photo(table, photo_catch_up.find_table_spreads(table, reading))
    return as_json({"progress": progress, "advice": reading.advice})


@pages.post("/photo/answers")
def photo_answers(match_id: str) -> Response:
    body, table = PhotoCatchUpSchema().load(json_body()), match_service().table(match_id)
    if body["version"] != table.version:
        raise Stale("The match has moved on since that photo was read. Take it again.")
    return as_json({"progress": photo_catch_up.sync_photo(table, body["groups"], body["answers"])})


def _enforce_camera_limit(token: str) -> None:
    if host := site().host:
        host.admit_camera(household(), token)
