"""Steps on New game and the seat editor, for a `PhonePage`."""

from playwright.sync_api import expect

from support.phone import center

NAME_FIELD = "New player's name"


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
    """Drags one player's handle to another's."""
    return phone.drag(phone.control(f"Move {name}"), center(phone.control(f"Move {onto}").bounding_box()))


def seated(state):
    """Returns the names in order of play, and the dealer's."""
    names = [player["name"] for player in state["players"]]
    return [names[player] for player in state["order"]], names[state["dealer"]]
