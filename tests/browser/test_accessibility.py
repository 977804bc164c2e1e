import pytest
from axe_playwright_python.sync_playwright import Axe

LONG_NAME = "Wilhelmina-Featherstonehaugh-the-Younger"
PLAYED = (
    {"type": "settle", "dropper": 0, "hands": ["AC 4D", 5, 9, "KS KH QS QH JD"]},
    "deal",
    "Ben spreads 4S 5S 6S",
)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_violation_and_no_page_scrolls_sideways(new_phone, server, scheme):
    phone, axe, problems = new_phone(color_scheme=scheme), Axe(), []

    def check(*_):
        phone.page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        for violation in axe.run(phone.page).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                problems.append((phone.page.url, violation["id"], violation["nodes"][0]["html"]))
        if phone.page.evaluate("document.documentElement.scrollWidth") > 360:
            problems.append((phone.page.url, "scrolls sideways"))

    check(phone.go("/"))
    between = server.new_match(f"Ana Ben Cy {LONG_NAME}", PLAYED[0])
    playing = server.new_match(f"Ana Ben Cy {LONG_NAME}", *PLAYED, turn_seconds=60, opening_wait=0)
    over = server.new_match(f"{LONG_NAME} Ben", f"{LONG_NAME} wins drop", target=1)
    phone.join()
    pages = [
        "/",
        "/new",
        "/matches",
        "/standings",
        "/players",
        "/phones",
        "/data",
        "/watch",
        "/practice",
        "/gone",
    ]
    pages += [f"/dispute/{question}" for question in ("drop", "wait", "spread", "hit", "count")]
    pages += [f"/dispute/drop?match={playing}", f"/matches/{over}"]
    pages += [
        f"/matches/{between}{page}" for page in ("", "/seats", "/house_rules", "/deal", "/hands/1/amend")
    ]
    subpages = (
        "/rules",
        "/record",
        "/steps",
        "/hand",
        "/correct",
        "/result",
        "/claims",
        "/hands/1/review",
        "",
    )
    for path in pages + [f"/matches/{playing}{page}" for page in subpages]:
        check(phone.go(path))
    check(phone.tap("Menu"))
    check(phone.tap("Close").tap("Ana"))
    check(phone.tap("Drop"))
    check(phone.tap("Now"))
    check(phone.tap("Enter Ana").upload_photo("spread.jpg"))
    check(phone.tap("Close").upload_photo("showdown.jpg"))
    check(phone.go("/practice").tap("Sit down").tap("Deal"))
    assert problems == []
