import mimetypes
import re
from pathlib import Path
from urllib.parse import urljoin

import pytest
from flask import Flask, url_for

from referee.web import static_files

FOR_GOOD = "max-age=31536000, immutable"
NOT_FOR_BROWSERS = ("", ".md", ".ts")


def static_url(app, filename, endpoint="static"):
    with app.test_request_context():
        return url_for(endpoint, filename=filename)


def every_file(app):
    """Yields the URL and the path of each static file."""
    for endpoint, owner in {"static": app, "school.static": app.blueprints["school"]}.items():
        for path in filter(Path.is_file, Path(owner.static_folder).rglob("*")):
            yield static_url(app, path.relative_to(owner.static_folder).as_posix(), endpoint), path


def test_every_file_is_served_whole_with_a_known_type_even_if_the_systems_types_are_wrong(api, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    for url, path in every_file(api.app):
        response = api.http.get(url)
        assert response.data == path.read_bytes(), url
        assert response.mimetype != "application/octet-stream" or path.suffix in NOT_FOR_BROWSERS, url
        assert (response.mimetype == "text/javascript") == (path.suffix == ".js"), url


def test_every_relative_import_leads_to_a_file_that_browsers_keep_for_good(api):
    imports = {
        urljoin(url, relative)
        for url, path in every_file(api.app)
        if path.suffix == ".js"
        for relative in re.findall(r'(?:from |import\()"(\.[^"]+)"', path.read_text(encoding="utf-8"))
    }
    assert imports
    for url in imports:
        response = api.http.get(url)
        assert (response.status_code, response.headers["Cache-Control"]) == (200, FOR_GOOD), url


def test_a_change_to_any_file_changes_every_url(tmp_path):
    def url_of_script(folder, style):
        folder.mkdir()
        (folder / "main.js").write_text("")
        (folder / "main.css").write_text(style)
        app = Flask(__name__, static_folder=folder, static_url_path="/static")
        static_files.register(app)
        return static_url(app, "main.js")

    first, same, changed = (url_of_script(tmp_path / str(n), style) for n, style in enumerate("aab"))
    assert first == same != changed


@pytest.mark.parametrize("prefix", ["", "/assets/0123456789ab"])
def test_a_page_from_before_an_upgrade_gets_the_current_file_and_must_revalidate_it(api, prefix):
    response = api.http.get(f"{prefix}/static/icon.svg")
    assert (response.status_code, response.cache_control.no_cache) == (200, True)


@pytest.mark.parametrize("name", ["manifest.json", "icon-180.png", "icon-192.png", "icon-512.png"])
def test_an_installed_apps_manifest_and_icons_keep_their_urls(api, name):
    assert static_url(api.app, f"app/{name}") == f"/static/app/{name}"
    assert api.http.get(f"/static/app/{name}").cache_control.max_age == 86_400


def test_a_video_can_be_fetched_in_parts(api):
    url, path = next((url, path) for url, path in every_file(api.app) if path.suffix == ".mp4")
    response = api.http.get(url, headers={"Range": "bytes=2-5", "Accept-Encoding": "gzip"})
    assert (response.status_code, response.data) == (206, path.read_bytes()[2:6])


@pytest.mark.parametrize("filename", ["missing.js", "../app.py", "js"])
def test_anything_else_is_not_found_and_not_kept(api, filename):
    response = api.http.get(static_url(api.app, "") + filename)
    assert (response.status_code, response.cache_control.max_age) == (404, None)
