"""The types of the static files. Python would take them from the system, where they can be wrong.

A Windows registry often maps `.js` to `text/plain`, and a browser then refuses to run any module.
"""

import mimetypes

_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mp4": "video/mp4",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webm": "video/webm",
}


def register() -> None:
    for extension, mime_type in _TYPES.items():
        mimetypes.add_type(mime_type, extension)
