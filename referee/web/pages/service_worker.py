"""What makes the pages an app that opens with no signal: a service worker, and the one page that it keeps."""

import hashlib
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, render_template, url_for

from referee.resources import bundled
from referee.store import codec

_STATIC = Path(__file__).parents[1] / "static"
_WORKER = _STATIC / "js" / "offline" / "worker.js"

pages = Blueprint("installed", __name__)


@pages.get("/service-worker.js")
def worker() -> Response:
    """It names its release, so a browser sees that it has changed whenever a file that it keeps has."""
    release = {"name": _release(), "shell": url_for("installed.shell"), "files": [*map(_url_of, _kept())]}
    script = b"const RELEASE = %s;\n%s" % (codec.encode(release), _WORKER.read_bytes())
    return Response(script, mimetype="text/javascript")


@pages.get("/offline")
def shell() -> str:
    """The same for everyone. The match comes from what the phone has kept."""
    return render_template("offline.html")


def _kept() -> list[Path]:
    return sorted(
        path for path in _STATIC.rglob("*") if path.suffix in (".css", ".js", ".svg") and path != _WORKER
    )


def _url_of(path: Path) -> str:
    return url_for("static", filename=path.relative_to(_STATIC).as_posix())


@cache
def _release() -> str:
    files = [*_kept(), *(bundled("templates") / name for name in ("base.html", "offline.html"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]
