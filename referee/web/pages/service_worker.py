"""Serves the service worker and the offline page, which let the app open with no connection."""

import hashlib
import posixpath
import re
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, render_template, url_for

from referee.store import codec

_STATIC = Path(__file__).parents[1] / "static"
_SCRIPT = "js/pages/offline.js"
_OTHER_FILES = ("css/app.css", "css/table.css", "vendor/outfit.woff2", "vendor/lucide.svg", "icon.svg")
_STATIC_IMPORT = re.compile(r'^(?:import .*|\}) from "([^"]+)";$', re.MULTILINE)

pages = Blueprint("service_worker", __name__)


@pages.get("/service-worker.js")
def worker() -> Response:
    """Embeds a hash of the page, whose URLs hash every file, so browsers update when anything changes."""
    release = {
        "name": hashlib.sha256(shell().encode()).hexdigest()[:16],
        "page": url_for("service_worker.shell"),
        "files": [url_for("static", filename=name) for name in (*_OTHER_FILES, *sorted(_modules(_SCRIPT)))],
    }
    source = (_STATIC / "js" / "offline" / "worker.js").read_bytes()
    return Response(b"const RELEASE = %s;\n%s" % (codec.encode(release), source), mimetype="text/javascript")


@pages.get("/offline")
def shell() -> str:
    """The offline page is the same for everyone. Its script reads the game from the phone's storage."""
    return render_template("offline.html")


@cache
def _modules(name: str) -> frozenset[str]:
    """Returns the module and all that it imports as it loads."""
    imports = _STATIC_IMPORT.findall((_STATIC / name).read_text(encoding="utf-8"))
    paths = (posixpath.normpath(posixpath.join(name, "..", path)) for path in imports)
    return frozenset({name}).union(*map(_modules, paths))
