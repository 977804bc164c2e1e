"""Taps that land while a page's scripts are still loading."""

from contextlib import contextmanager

from support.chromium import HOST
from support.phone import center


@contextmanager
def held(phone, script):
    """Holds back the script until the block ends."""
    requests = []
    phone.page.route(f"**/{script}", lambda route: requests.append(route))
    yield
    while not requests:
        phone.page.wait_for_timeout(10)
    requests[0].continue_()


def test_a_form_is_not_submitted_around_the_queue_before_its_script_has_loaded(phone, server):
    match_id = server.new_match("Ana Ben")
    with held(phone, "pages/form.js"):
        phone.page.goto(f"http://{HOST}:{server.port}/matches/{match_id}/scores", wait_until="commit")
        phone.page.touchscreen.tap(*center(phone.control("Save").bounding_box()))
    phone.wait_until_ready().type("Ana's wins", 2).tap("Save").sees_score(Ana=2)
