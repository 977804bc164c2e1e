"""Adds `?household=` to a host's links, because one phone can belong to several households."""

from typing import Any

from referee.web import access, cookie
from referee.web.context import household, is_visitor, site


def add_household(endpoint: str, values: dict[str, Any]) -> None:
    """A `url_defaults` hook. Pass `household=None` to `url_for` to leave the parameter out."""
    if is_visitor() or endpoint in access.PUBLIC_ENDPOINTS or endpoint.endswith(".static"):
        return
    # A match id identifies its household, unless an import copied the match to another of this phone's.
    if "match_id" in values and (not cookie.has_several_households() or _is_own_table_url(endpoint, values)):
        return
    values.setdefault("household", household().id)


def _is_own_table_url(endpoint: str, values: dict[str, Any]) -> bool:
    """Scripts append paths to their own table's URL, so it cannot have a query string.

    `access` finds its household from the X-Household or Referer header instead.
    """
    is_table = endpoint in ("table.page", *site().menus.tables.values())
    return is_table and values["match_id"] == access.requested_match_id()
