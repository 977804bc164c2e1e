"""Serves the service worker and the offline page, which let the app open with no network."""

import hashlib
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, render_template, url_for

from referee.bundled_files import resource_dir
from referee.store import codec

_STATIC = Path(__file__).parents[1] / "static"
_WORKER = _STATIC / "js" / "offline" / "worker.js"

pages = Blueprint("service_worker", __name__)


@pages.get("/service-worker.js")
def worker() -> Response:
    """Embeds a hash of the cached files, so browsers update the worker whenever any of them changes."""
    files = [url_for("static", filename=path.relative_to(_STATIC).as_posix()) for path in _cached_files()]
    release = {"name": _release_hash(), "shell": url_for("service_worker.shell"), "files": files}
    script = b"const RELEASE = %s;\n%s" % (codec.encode(release), _WORKER.read_bytes())
    return Response(script, mimetype="text/javascript")


@pages.get("/offline")
def shell() -> str:
    """The offline page is the same for everyone. Its script reads the match from the phone's storage."""
    return render_template("offline.html")


def _cached_files() -> list[Path]:
    return sorted(
        path for path in _STATIC.rglob("*") if path.suffix in (".css", ".js", ".svg") and path != _WORKER
    )


@cache
def _release_hash() -> str:
    files = [*_cached_files(), *(resource_dir("templates") / name for name in ("base.html", "offline.html"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]
