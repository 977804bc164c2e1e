"""Each row of the Limits table in docs/hosting.md gives the numbers that the code uses."""

import dataclasses
import sys
from pathlib import Path

import pytest

from card_vision import image_decoder
from referee.history import importer
from referee.hosting import limits
from referee.matches import photo_reader
from referee.server import connections, http_server, long_polls, wsgi_adapter
from referee.store import phones
from referee.web.pages import camera

PAGE = Path(__file__).parents[2] / "docs" / "hosting.md"
KIB, MIB = 2**10, 2**20

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the page is about a Linux server")


def documented_rows():
    """Returns the table as {(scope, limit): text}. A blank scope repeats the one above."""
    section = PAGE.read_text(encoding="utf-8").partition("\n## Limits\n")[2].partition("\n## ")[0]
    rows, scope = {}, None
    for line in [line for line in section.splitlines() if line.startswith("|")][2:]:
        first, name, text = (cell.strip() for cell in line.strip("|").split("|"))
        scope = first or scope
        assert (scope, name) not in rows
        rows[scope, name] = text
    return rows


def rate(limit):
    period = {60: "a minute", 3600: "an hour"}.get(limit.seconds, f"in {limit.seconds / 60:g} minutes")
    return f"{limit.times} {period}"


def whole_server(limit):
    return f" ({limit.max_total} on the whole server)" if limit.max_total else ""


def at_once(limit):
    return f"{limit.max_per_household} at once{whole_server(limit)}"


def size(byte_count, unit=1_000_000, name="MB"):
    return f"{byte_count / unit:,.12g} {name}"


def actual_rows():
    address, phone_count, uploads = "Address, or IPv6 /64", phones.MAX_PHONES_PER_ROLE, limits.UPLOADS_AT_ONCE
    return {
        (address, "Tries at starting a family"): rate(limits.NEW_HOUSEHOLD_RATE),
        (address, "Wrong keys"): f"{rate(limits.WRONG_KEY_RATE)}. A right key always works",
        (address, "A visitor's pages"): rate(limits.VISITOR_RATE),
        ("Family", "Storage"): f"{size(limits.MAX_STORED_BYTES)}, not counting its backups",
        ("Family", "Phones"): f"{phone_count} that play and {phone_count} that watch",
        ("Family", "Requests"): at_once(limits.REQUESTS_AT_ONCE),
        ("Family", "Phones waiting for a change"): (
            f"{long_polls.MAX_HELD_POLLS} at once, for up to {long_polls.MAX_WAIT_SECONDS} seconds each. "
            "Any others are answered without waiting"
        ),
        ("Family", "Photos"): f"{rate(limits.PHOTO_RATE)}, {at_once(limits.PHOTOS_AT_ONCE)}",
        ("Family", "Cameras"): (
            f"{limits.MAX_CAMERAS_PER_HOUSEHOLD} at once, each at its own table. Any others wait"
        ),
        ("Family", "Camera frames"): (
            f"{rate(limits.FRAME_RATE)}, each up to {size(camera.MAX_FRAME_BYTES)} "
            f"and {image_decoder.MAX_FRAME_MEGAPIXELS} megapixels"
        ),
        (
            "Family",
            "Imports and exports",
        ): f"{rate(limits.TRANSFER_RATE)}, {at_once(limits.TRANSFERS_AT_ONCE)}",
        ("Family", "An import"): (
            f"{size(limits.MAX_IMPORT_BYTES)}. "
            f"It is refused whole if it would fill over {importer.MAX_SHARE_OF_LIMIT:.0%} of the storage"
        ),
        ("Server", "Families"): (
            f"{limits.MAX_HOUSEHOLDS:,}, of which {limits.MAX_OPEN_HOUSEHOLDS} are kept open in memory"
        ),
        ("Server", "Deleted families"): f"Kept for {limits.DAYS_TO_RESTORE} days",
        ("Server", "Disk"): (
            f"With under {size(limits.MIN_FREE_DISK_BYTES)} free, it takes no new family and no import"
        ),
        ("Server", "Photos"): (
            f"One is read at a time, and {photo_reader.MAX_PHOTOS_WAITING - 1} more may wait"
        ),
        ("Server", "Cameras"): f"{limits.MAX_CAMERAS} at once. Any others wait",
        ("Server", "Connections"): (
            f"{http_server.MAX_CONNECTIONS:,}. One more closes the one that has been idle longest"
        ),
        ("Server", "An idle or stalled connection"): f"Closed after {connections.IDLE_SECONDS} seconds",
        ("Server", f"Uploads over {size(wsgi_adapter.CHUNK_BYTES, KIB, 'KiB')}"): (
            f"{wsgi_adapter.MAX_UPLOADS} at once, {wsgi_adapter.MAX_UPLOADS_PER_ADDRESS} from one address "
            f"and {uploads.max_per_household} from one family{whole_server(uploads)}"
        ),
        ("Server", "Memory for uploads"): (
            f"{size(wsgi_adapter.RESERVED_UPLOAD_BYTES, MIB, 'MiB')} each, "
            f"and {size(wsgi_adapter.SHARED_UPLOAD_BYTES, MIB, 'MiB')} more that they share"
        ),
    }


def changed_limits():
    """Yields (name, value) for each number in the limits module, with that one number raised by one."""
    for name, value in vars(limits).items():
        if isinstance(value, limits.RateLimit | limits.ConcurrencyLimit):
            for field, number in dataclasses.asdict(value).items():
                if not isinstance(number, str):
                    yield name, dataclasses.replace(value, **{field: (number or 0) + 1})
        elif name[0].isupper() and isinstance(value, int | float) and name not in ("MB", "MINUTE", "HOUR"):
            yield name, value + 1


def test_each_row_of_the_limits_table_matches_the_code():
    assert documented_rows() == actual_rows()


def test_every_number_in_the_limits_module_has_a_row(monkeypatch):
    before, changes = actual_rows(), list(changed_limits())
    assert changes
    for name, value in changes:
        with monkeypatch.context() as patch:
            patch.setattr(limits, name, value)
            assert actual_rows() != before, f"Add {name} to actual_rows and to docs/hosting.md."
