"""Steps on New game and the seat editor, for a `PhonePage`."""

from playwright.sync_api import expect

from support.phone import center

NAME_FIELD = "New player's name"
FLING_MS = 150
"""A finger that lifts sooner after it moved starts a fling, and the next tap only stops that."""


def type_names(phone, names):
    for name in names.split():
        phone.type(NAME_FIELD, name).page.keyboard.press("Enter")
    return phone


def sees_seats(phone, names):
    expect(phone.page.locator("#seats .seat-name bdi")).to_have_text(names.split())
    return phone


def answer(phone, question, label):
    phone.top.get_by_label(question).locator("visible=true").select_option(label=label)
    return phone


def drag_seat(phone, name, onto):
    """Drags one player's handle to another's with a finger, which rests before it lifts."""
    # A trial waits for the page to be painted. Until then, Chromium drops touches.
    phone.control(f"Move {name}").tap(trial=True)
    (x, start), (_, end) = (center(phone.control(f"Move {each}").bounding_box()) for each in (name, onto))
    devtools = phone.context.new_cdp_session(phone.page)
    for kind, heights in (
        ("touchStart", [start]),
        ("touchMove", [(start + end) / 2]),
        ("touchMove", [end]),
        ("touchEnd", []),
    ):
        if kind == "touchEnd":
            phone.page.wait_for_timeout(FLING_MS)
        devtools.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for y in heights]}
        )
    return phone


def seated(state):
    """Returns the names in order of play, and the dealer's."""
    names = [player["name"] for player in state["players"]]
    return [names[player] for player in state["order"]], names[state["dealer"]]
