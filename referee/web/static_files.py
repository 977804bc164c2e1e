"""Serves the static folders of the app and its blueprints from memory, under a hash of their contents.

`url_for("static", filename="js/main.js")` gives /assets/HASH/static/js/main.js, which browsers keep for
good. All folders share one hash, so a plugin's script imports the app's modules by a relative path. Under
another hash, or with no prefix, a URL gives the current file, and browsers revalidate it.
"""

import hashlib
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from flask import Flask, Response, abort, request

from referee.web.compression import SharedBody

# The system's own table is not used: Windows often maps .js to text/plain, which breaks ES modules.
_MIME_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mp3": "audio/mpeg",
    ".mp4": "video/mp4",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".webm": "video/webm",
    ".woff2": "font/woff2",
}
_INSTALLED_APP_FOLDER = "app/"
"""The manifest and its icons have no prefix, because an installed app looks for updates at their URLs."""


class _StaticFile(NamedTuple):
    body: SharedBody
    digest: str


def register(app: Flask) -> None:
    """Must be called after every blueprint is registered."""
    owners = {"static": app} | {f"{name}.static": each for name, each in app.blueprints.items()}
    folders = {name: _read_folder(each.static_folder) for name, each in owners.items() if each.static_folder}
    digests = [(name, file.digest) for files in folders.values() for name, file in files.items()]
    content_hash = _digest(repr(digests).encode())
    for endpoint, files in folders.items():
        app.add_url_rule(
            f"/assets/<content_hash>{owners[endpoint].static_url_path}/<path:filename>", endpoint
        )
        app.view_functions[endpoint] = partial(_send, files, content_hash)

    @app.url_defaults
    def add_hash(endpoint: str, values: dict[str, Any]) -> None:
        if endpoint in folders and not values["filename"].startswith(_INSTALLED_APP_FOLDER):
            values["content_hash"] = content_hash


def _send(
    files: dict[str, _StaticFile], current_hash: str, filename: str, content_hash: str = ""
) -> Response:
    file = files.get(filename) or abort(404)
    response = file.body.to_response()
    if content_hash == current_hash:
        response.headers["Cache-Control"] = "max-age=31536000, immutable"
    elif filename.startswith(_INSTALLED_APP_FOLDER):
        response.headers["Cache-Control"] = "max-age=86400"
    response.set_etag(file.digest)
    # Safari plays a video only from a server that answers range requests.
    is_media = response.mimetype is not None and response.mimetype.startswith(("audio/", "video/"))
    response.make_conditional(request, accept_ranges=is_media, complete_length=response.content_length)
    return response


@cache
def _read_folder(folder: str) -> dict[str, _StaticFile]:
    files = {}
    for path in sorted(filter(Path.is_file, Path(folder).rglob("*"))):
        content, mimetype = path.read_bytes(), _MIME_TYPES.get(path.suffix, "application/octet-stream")
        name = path.relative_to(folder).as_posix()
        files[name] = _StaticFile(SharedBody(content, mimetype), _digest(content))
    return files


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
