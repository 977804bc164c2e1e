"""Keeps a host's links in the household of the page that shows them, since a phone may be in several."""

from typing import Any

from referee.web import access, cookie
from referee.web.context import household, is_visitor, site


def add_household(endpoint: str, values: dict[str, Any]) -> None:
    """A `url_defaults` hook. Pass `household=None` to `url_for` for a link that names none."""
    if is_visitor() or endpoint in access.PUBLIC or endpoint.endswith(".static"):
        return
    # A match id names its household, unless an import has put the match in two of this phone's.
    if "match_id" in values and (not cookie.has_several() or _is_own_table_url(endpoint, values)):
        return
    values.setdefault("household", household().id)


def _is_own_table_url(endpoint: str, values: dict[str, Any]) -> bool:
    """Scripts append paths to the URL of their page's table, so it takes no query.

    `access` tells its household from the X-Household header, or from the Referer.
    """
    is_table = endpoint in ("table.page", *site().menus.tables.values())
    return is_table and values["match_id"] == access.requested_match_id()
