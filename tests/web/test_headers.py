import mimetypes
from pathlib import Path

import pytest

from referee.server.addresses import origin_for_phones
from referee.web.app import create_app
from support.client import Client
from support.server import KEY

EXPECTED = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mp4": "video/mp4",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webm": "video/webm",
}


def test_static_files_get_the_right_mime_type_even_if_the_system_is_wrong(household, monkeypatch):
    mimetypes.init()
    for extension in EXPECTED:
        monkeypatch.setitem(mimetypes.types_map, extension, "text/plain")
    assert mimetypes.guess_type("main.js")[0] == "text/plain"
    api = Client(create_app(lambda _: household, origin_for_phones), KEY)
    for owner in (api.app, api.app.blueprints["school"]):
        folder = Path(owner.static_folder)
        for path in filter(Path.is_file, folder.rglob("*")):
            with api.http.get(f"{owner.static_url_path}/{path.relative_to(folder).as_posix()}") as response:
                assert response.mimetype == EXPECTED[path.suffix], path


@pytest.mark.parametrize("path", ["/", "/api/v1/matches", "/nothing"])
def test_every_response_has_the_security_headers(api, path):
    headers = api.http.get(path).headers
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert (headers["Referrer-Policy"], headers["X-Content-Type-Options"]) == ("same-origin", "nosniff")


def test_the_join_page_never_sends_its_key_as_a_referrer(api):
    assert api.http.get(f"/join?key={api.key}").headers["Referrer-Policy"] == "strict-origin"


def test_pages_are_never_stored_by_the_browser(api):
    assert api.http.get("/").headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    ("path", "name"),
    [("/data/export.json", "tonk-2026-03-14.json"), ("/data/results.csv", "tonk-results-2026-03-14.csv")],
)
def test_a_download_is_a_whole_private_file_with_a_dated_name(api, path, name):
    api.http.set_cookie("tonk_zone", "UTC")
    response = api.http.get(path, headers={"Range": "bytes=0-1"})
    assert response.headers["Content-Disposition"] == f"attachment; filename={name}"
    assert (response.status_code, response.cache_control.private) == (200, True)
