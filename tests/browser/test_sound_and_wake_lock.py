"""Speech, sounds, the turn timer's alarm, and keeping the screen on."""

from playwright.sync_api import expect

RECORD_SOUNDS = """
window.spoken = [];
window.notes = 0;
window.vibrations = 0;
speechSynthesis.speak = ({ text }) => text ? spoken.push(text) : (window.unlocked = window.event?.type);
OscillatorNode.prototype.stop = () => notes++;
navigator.vibrate = () => vibrations++;
"""
FAKE_WAKE_LOCK = """
window.locks = [];
navigator.wakeLock = { request: async () => locks[locks.push({ released: false }) - 1] };
"""


def flip_switch(phone, name):
    """Changes one of this phone's switches under Settings, and returns to the table."""
    match = phone.match_id
    phone.tap_menu("Settings").press(phone.page.locator(f'[data-preference="{name}"]'))
    return phone.open_match(match)


def test_an_expired_timer_sounds_once_and_makes_no_move(phone, server):
    phone.context.add_init_script(RECORD_SOUNDS)
    phone.open_match(server.new_match(turn_seconds=5)).tap("Referee hand").sees("Time's up")
    assert phone.sees("Ana's turn").page.evaluate("[notes, vibrations]") == [1, 1]


def test_pausing_the_timer_with_no_connection_says_so(at_table):
    phone = at_table("Ana Ben", "deal", turn_seconds=600)
    phone.context.set_offline(True)
    phone.tap("Pause").sees("“Pause” needs a connection")


def test_results_make_a_sound_only_when_asked_to(phone, server):
    phone.context.add_init_script(RECORD_SOUNDS)
    phone.open_match(server.new_match()).tap("Ana").tap("Tonked out").sees_score(Ana=2)
    assert phone.page.evaluate("[notes, vibrations, spoken]") == [0, 0, []]
    flip_switch(phone, "sound").tap("Ana").tap("Tonked out").sees_score(Ana=4).tap("Undo").sees_score(Ana=2)
    assert phone.page.evaluate("[notes > 0, vibrations, spoken]") == [True, 1, []]


def test_waits_and_rulings_are_spoken_after_speech_starts_inside_a_tap_as_an_iphone_requires(phone, server):
    phone.context.add_init_script(RECORD_SOUNDS)
    match = server.new_match("Ana Ben", "deal", "Ana spreads 4S 5S 6S", "Ana discards", opening_wait=0)
    flip_switch(phone.open_match(match), "speak")
    assert phone.page.evaluate("window.unlocked") is None
    assert phone.tap("Menu").page.evaluate("window.unlocked") == "click"
    server.step(match, "Ben hits 7S")
    phone.page.wait_for_function("() => spoken.length")
    server.step(match, "Ben wins tonk_out")
    assert phone.sees("TONK!").page.evaluate("spoken") == [
        "Ana has to wait 1 more turn. Ben hit Ana's spread once.",
        "Tonk! Ben tonked out. 2 wins.",
    ]


def test_on_plain_http_a_silent_video_that_is_neither_muted_nor_looped_keeps_the_screen_on(at_table):
    phone = at_table().tap("Ana").tap("Close")
    video = phone.page.locator("video")
    for name, value in {"paused": False, "muted": False, "loop": False}.items():
        expect(video).to_have_js_property(name, value)
    rewound = "(video) => new Promise((done) => video.addEventListener('seeked', () => done(video.paused)))"
    assert video.evaluate(rewound) is False
    assert video.evaluate("(video) => video.webkitAudioDecodedByteCount") > 0
    flip_switch(phone, "awake").tap("Ana")
    expect(video).to_have_count(0)


def test_where_there_is_a_wake_lock_it_is_used_instead_and_taken_again_once_released(phone, server):
    phone.context.add_init_script(FAKE_WAKE_LOCK)
    held = "locks.map((lock) => !lock.released)"
    assert phone.open_match(server.new_match()).tap("Ana").page.evaluate(held) == [True]
    expect(phone.page.locator("video")).to_have_count(0)
    phone.page.evaluate("locks[0].released = true")
    assert phone.tap("Close").page.evaluate(held) == [False, True]
    assert flip_switch(phone, "awake").tap("Ana").page.evaluate(held) == []
