"""Helpers for browser tests of a phone with no connection, or a poor one."""

from playwright.sync_api import expect


def disconnect(phone):
    phone.context.set_offline(True)
    expect(phone.page.locator("#status-bar")).to_be_visible()
    return phone


def reconnect(phone):
    phone.context.set_offline(False)
    return phone


def wait_until_sent(phone):
    """Waits until the queue is empty and the server's own screen is back."""
    expect(phone.page.locator("#status-bar")).to_be_hidden()
    expect(phone.page.locator("#screen")).to_be_visible()
    return phone.wait_until_idle()


def lose_replies(phone, pattern, times=1):
    """Delivers the matching requests to the server, and tells the page that they failed."""

    def deliver(route):
        request = route.request
        path = request.url.partition(f":{phone.server.port}")[2]
        headers = {"Content-Type": request.headers["content-type"]}
        status, _ = phone.server.send("POST", path, request.post_data, **headers)
        assert status == 200
        route.abort()

    phone.page.route(pattern, deliver, times=times)
    return phone


def block(phone, pattern):
    phone.page.route(pattern, lambda route: route.abort())
    return phone


def win(phone, *names):
    """Scores a drop for each of the players in turn."""
    for name in names:
        phone.press(phone.player_row(name)).tap("Dropped and won")
    return phone


def winners(server, match):
    state = server.state(match)
    return " ".join(state["players"][result["winners"][0]]["name"] for result in state["results"])


def match_ids(server):
    """Oldest first."""
    return [match["id"] for match in reversed(server.api("/matches")[1]["matches"])]
