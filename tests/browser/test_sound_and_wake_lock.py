"""Speech, the timer's sound, and keeping the screen awake."""

from playwright.sync_api import expect

RECORD_SOUNDS = """
window.heard = [];
speechSynthesis.speak = ({ text }) => text ? heard.push(text) : (window.unlocked = window.event?.type);
OscillatorNode.prototype.stop = () => heard.push("a tone");
"""
FAKE_WAKE_LOCK = """
window.locks = [];
navigator.wakeLock = {
  async request() {
    locks.push({ released: false, async release() { this.released = true; } });
    return locks.at(-1);
  },
};
"""


def test_an_expired_timer_plays_a_tone_and_makes_no_move(phone, server):
    phone.context.add_init_script(RECORD_SOUNDS)
    phone.open_match(server.new_match(turn_seconds=5)).tap("Deal").sees("Time is up").sees("Ana's turn")
    assert phone.page.evaluate("heard") == ["a tone"]


def test_rulings_and_waits_are_spoken_only_when_asked_for(phone, server):
    phone.context.add_init_script(RECORD_SOUNDS)
    phone.open_match(
        server.new_match("Ana Ben", "deal", "Ana spreads 4S 5S 6S", opening_wait=0)
    ).tap_spread().pick("7S").tap("Ben")
    assert phone.page.evaluate("heard") == []
    phone.tap("Menu").tap("Speak rulings").reload().tap_spread().pick("8S").tap("Ben hits").tap("Ben").tap(
        "Tonked out"
    )
    assert phone.page.evaluate("heard") == [
        "Ana must wait 2 more turns: Ben hit Ana's spread twice.",
        "Ben wins a double. The table's word: Ben tonked out.",
    ]


def test_each_page_first_speaks_inside_a_tap_as_an_iphone_requires(phone, server):
    phone.context.add_init_script(RECORD_SOUNDS)
    phone.open_match(server.new_match()).tap("Menu").tap("Speak rulings").reload()
    assert phone.page.evaluate("window.unlocked") is None
    assert phone.tap("Deal").page.evaluate("window.unlocked") == "click"


def test_on_plain_http_a_silent_video_that_is_neither_muted_nor_looped_keeps_the_screen_on(at_table):
    phone = at_table().tap("Deal")
    video = phone.page.locator("video")
    for name, value in {"paused": False, "muted": False, "loop": False}.items():
        expect(video).to_have_js_property(name, value)
    rewound = "(video) => new Promise((done) => video.addEventListener('seeked', () => done(video.paused)))"
    assert video.evaluate(rewound) is False
    assert video.evaluate("(video) => video.webkitAudioDecodedByteCount") > 0
    phone.tap("Menu").tap("Keep the screen on")
    expect(video).to_have_count(0)


def test_where_there_is_a_wake_lock_it_is_used_instead(phone, server):
    phone.context.add_init_script(FAKE_WAKE_LOCK)
    held = "locks.map((lock) => !lock.released)"
    assert phone.open_match(server.new_match()).tap("Deal").page.evaluate(held) == [True]
    expect(phone.page.locator("video")).to_have_count(0)
    assert phone.tap("Menu").tap("Keep the screen on").page.evaluate(held) == [False]
