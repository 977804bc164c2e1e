"""The invariants that one look at the screen can check."""

import re

from .jargon import find_jargon
from .report import NO_JARGON, NO_OVERFLOW, NOTHING_LOST, NOTHING_UNASKED, SCREEN_IS_TRUE


def check(phone, before, screen):
    messages = [event["text"] for event in phone.events_of("message")]
    text = "\n".join([screen.text, *messages, *(control.label for control in screen.controls)])
    for kind, line in find_jargon(text):
        phone.fail(NO_JARGON, f"{kind} at {screen.route}", line)
    for kind, detail in screen.misfits:
        phone.fail(NO_OVERFLOW, f"{kind} at {screen.route}", detail)
    claimed = re.match(r"(\d+) \w+ not sent yet, saved", screen.status)
    if claimed and int(claimed[1]) > len(screen.saved):
        phone.fail(SCREEN_IS_TRUE, "an unsaved write is said to be saved", screen.status)
    is_untouched = all(tap["path"] != screen.path for tap in phone.events_of("tap"))
    if screen.edits and screen.path != before.path and is_untouched and not screen.is_reload:
        phone.fail(NOTHING_UNASKED, f"an abandoned form came back at {screen.route}", screen.edits)


def find_lag(phone, screen):
    """Returns how a connected phone lags behind the server, as a violation if that lasts, or None."""
    if not phone.is_online or screen.needs_decision or screen.is_signed_out:
        return None
    if screen.saved or "not sent yet" in screen.status:
        return NOTHING_LOST, "the queue never emptied", screen.status
    if screen.status or (screen.is_offline_page and not screen.sheets):
        return SCREEN_IS_TRUE, "the page never reconnected", screen.status
    state = phone.store.state(screen.match_id) if screen.is_table and screen.version >= 0 else {}
    if state and (screen.version != state["version"] or not shows_score(screen, state)):
        stored = [(player["name"], player["points"], player["chips"]) for player in state["players"]]
        return SCREEN_IS_TRUE, "the score is not the server's", f"{screen.scores} is not {stored}"
    return None


def shows_score(screen, state):
    """Returns whether each player on screen has the name, wins and money that the state gives."""
    players = state["players"]
    has_money = state["rules"]["stake"] is not None or any(player["chips"] for player in players)

    def is_right(row):
        player = players[row["player"]]
        figure = player["chips" if has_money else "points"]
        is_figure_right = not row["figure"] or _read_figure(row["figure"]) == figure
        return is_figure_right and (row["name"], row["wins"]) == (player["name"], player["points"])

    return all(row["player"] < len(players) and is_right(row) for row in screen.scores)


def _read_figure(text):
    """Returns a number of wins, chips or cents."""
    amount = int(re.sub(r"\D", "", text))
    return -amount if text.startswith("\N{MINUS SIGN}") else amount
