"""A night at two tables at once, each with two phones and a TV."""

import re

from playwright.sync_api import expect

from support.offline import win
from support.screen_checks import LONG_NAMES
from support.setup_page import type_names

ADULTS, KIDS = "Pearl Ray Keisha Dre", "Mia Zoe Theo"
TELEVISION = {"viewport": {"width": 1920, "height": 1080}, "is_mobile": False}
PAYMENT = re.compile(r"(\w+ pays \w+ \d+¢)\W*([Pp]aid)?")
REPORT_EVERY_CHANGE = """
new MutationObserver(() => reportText(document.body?.textContent ?? "")).observe(document, {
  subtree: true, childList: true, characterData: true,
});
"""
RECORD_SHARING = """
addEventListener("copy", (event) => (window.copied = event.target.value));
const fillText = CanvasRenderingContext2D.prototype.fillText;
window.drawn = [];
CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
  window.drawn.push(text);
  fillText.call(this, text, ...rest);
};
"""


def watch_names(*screens):
    """Returns a set that collects each player who appears on these screens from now on, however briefly."""
    seen, names = set(), f"{ADULTS} {KIDS}".split()
    for screen in screens:
        screen.page.expose_function(
            "reportText", lambda text: seen.update(each for each in names if each in text)
        )
        screen.page.add_init_script(REPORT_EVERY_CHANGE)
        screen.page.evaluate(f"() => {{ {REPORT_EVERY_CHANGE} }}")
    return seen


def new_television(new_phone, server):
    watch_link = re.findall(r"/join\?key=[\w.-]+", server.send("GET", "/phones")[1].decode())[-1]
    return new_phone(**TELEVISION).go(watch_link)


def payments_in(text):
    return {f"{line} (paid)" if is_paid else line for line, is_paid in PAYMENT.findall(text)}


def payments_everywhere(phone, television):
    """Returns the payments on the phone, in its shared text, in its shared picture and on the TV."""
    phone.page.evaluate(f"() => {{ {RECORD_SHARING} }}")
    on_screen = phone.page.locator(".settle-up").inner_text()
    phone.tap("Share").sees("Copy text").tap("Copy text").sees("Copied.")
    copied, drawn = phone.page.evaluate("[window.copied, window.drawn.join(' ')]")
    phone.tap("Close")
    on_television = television.sees("Game over").page.locator(".last-entry").inner_text()
    return [payments_in(text) for text in (on_screen, copied, drawn, on_television)]


def test_two_tables_play_a_whole_night_and_neither_ever_sees_the_others_game(new_phone, server):
    pearl = type_names(new_phone().join().tap("New game"), ADULTS).tap("Money").tap("25¢").tap("Start")
    pearl.sees_score(Pearl=0)
    ray, adults_tv = new_phone().join().sees_score(Pearl=0), new_television(new_phone, server)
    seen_by_adults = watch_names(pearl, ray, adults_tv.sees_score(Pearl=0))
    win(pearl, "Pearl")

    mia = new_phone().join().sees_score(Pearl=1).tap("Back").tap("New game")
    type_names(mia.tap("Different players").does_not_see("Different players"), KIDS).tap("First to 5").tap(
        "Start"
    ).sees_score(Mia=0)
    zoe = new_phone().join().sees("Which table are you at?").tap("Join this table: Mia").sees_score(Mia=0)
    kids_tv = new_television(new_phone, server).sees_score(Pearl=1, Mia=0).tap("Only this one: Mia")
    seen_by_kids = watch_names(mia, zoe, kids_tv.sees("All tables").does_not_see("Pearl"))

    mia.tap("Mia").tap("Tonked out")
    pearl.tap("Keisha").tap("Caught the drop").tap("Ray").tap("Nobody else")
    adults_tv.sees("Ray's caught!").sees("+75¢")
    mia.sees_score(Mia=2).tap("Mia").tap("Tonked out")
    ray.tap("Cash out").tap("Dre").sees("Dre pays Pearl 50¢").tap("Mark paid")
    ray.sees("All square").tap("Leave the game")
    win(pearl.sees("Not playing"), "Pearl").sees_score(Pearl=2).tap_menu("End game").tap("End it: Pearl wins")
    ray.sees("Game over")
    win(mia, "Zoe").sees_score(Zoe=1)
    payments = {"Dre pays Pearl 50¢ (paid)", "Ray pays Keisha 50¢", "Ray pays Pearl 50¢"}
    assert payments_everywhere(ray, adults_tv) == [payments] * 4

    # Each table starts its next game while the other one's is over.
    adults_first, kids_first = pearl.match_id, mia.match_id
    win(mia, "Mia").sees("Game over")
    kids_tv.sees("Game over")
    pearl.tap("Play again").tap("Carry it over")
    for screen in (pearl, ray, adults_tv):
        screen.sees("Hand 1").sees_score(Pearl=0, Ray=0, Keisha=0)
    win(pearl, "Ray").sees_score(Ray=1).tap_menu("End game").tap("End it: Ray wins")
    ray.sees("Game over")
    assert zoe.sees("Game over").match_id == kids_first
    zoe.tap("Play again")
    for screen in (mia, zoe, kids_tv):
        screen.sees("Hand 1").sees_score(Mia=0, Zoe=0, Theo=0)
    win(mia, "Theo")
    kids_tv.sees_score(Theo=1).reload().sees_score(Theo=1)
    adults_tv.reload()
    assert payments_everywhere(ray, adults_tv) == [{"Ray pays Keisha 25¢", "Ray pays Pearl 25¢"}] * 4

    assert (pearl.match_id == ray.match_id != adults_first, mia.match_id == zoe.match_id != kids_first) == (
        True,
        True,
    )
    assert (seen_by_adults, seen_by_kids) == (set(ADULTS.split()), set(KIDS.split()))


def test_home_and_the_tv_fit_several_tables_and_each_has_its_own_timer(new_phone, server):
    server.new_match(" ".join(LONG_NAMES), "deal", turn_seconds=600)
    server.new_match(KIDS, "deal", turn_seconds=600)
    server.new_match(ADULTS, "Ray wins drop", stake=25, stake_unit="cents")
    phone = new_phone().join().sees("Which table are you at?").check_screen()
    phone.go("/watch").sees("All tables").check_screen()

    television = new_television(new_phone, server)
    expect(television.page.get_by_role("timer")).to_have_text([re.compile(r"^\d+:\d\d$")] * 2)
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert television.page.evaluate(size) == [1920, 1080]
