import mimetypes
from pathlib import Path

EXPECTED = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mp4": "video/mp4",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webm": "video/webm",
}


def test_every_static_file_has_its_own_type_whatever_the_system_says(new_client, household, monkeypatch):
    mimetypes.init()
    for extension in EXPECTED:
        monkeypatch.setitem(mimetypes.types_map, extension, "text/plain")
    assert mimetypes.guess_type("main.js")[0] == "text/plain"
    api = new_client(household)
    for owner in (api.app, api.app.blueprints["school"]):
        folder = Path(owner.static_folder)
        for path in filter(Path.is_file, folder.rglob("*")):
            with api.http.get(f"{owner.static_url_path}/{path.relative_to(folder).as_posix()}") as answer:
                assert answer.mimetype == EXPECTED[path.suffix], path
