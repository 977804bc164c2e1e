"""Sequences that chance alone would seldom produce. Each takes the walker, and is random in its details."""

from . import input_checks, screen_checks
from .report import SCREEN_IS_TRUE

FORMS = {"scores": 4, "house_rules": 4, "seats": 3, "result": 1, "hands/1/amend": 1}


def score_hand(walker):
    """Taps a tile and answers its questions, or taps whatever leads toward a tile."""
    phone, rng = walker.phone, walker.rng
    for _ in range(6):
        screen = phone.screen
        answers = [each for each in screen.of_kind("button", "foot") if each.label != "Close"]
        if screen.sheets:
            walker.use(screen.by_label("Won .*") or rng.choice(answers or screen.controls))
        elif choices := screen.of_kind("player"):
            undo = screen.by_label("Undo") if rng.random() < 0.15 else None
            walker.use(undo or rng.choice(choices))
        else:
            walker.use(screen.by_label("Play again"))
        if not phone.screen.sheets:
            return


def play_offline(walker):
    """Taps anything with no connection, while the other phone may play on."""
    walker.phone.go_offline()
    walker.wander(walker.rng.randint(2, 8))
    if walker.rng.random() < 0.4:
        walker.switch_phone()
        walker.wander(walker.rng.randint(1, 4))
        walker.switch_phone()
    walker.settle()


def score_on_two_offline_phones(walker):
    """Both phones keep score with no connection, and come back in either order."""
    for _ in walker.phones:
        walker.switch_phone()
        walker.return_to_table()
        walker.phone.go_offline()
    for _ in walker.phones:
        walker.switch_phone()
        for _ in range(walker.rng.randint(1, 4)):
            score_hand(walker)
        if walker.rng.random() < 0.25:
            walker.phone.reload()
            score_hand(walker)
    if walker.rng.random() < 0.5:
        walker.switch_phone()
    walker.settle()


def score_with_full_storage(walker):
    phone, rng = walker.phone, walker.rng
    walker.return_to_table()
    phone.go_offline()
    if rng.random() < 0.4:
        score_hand(walker)
    phone.set_storage_full(True)
    for _ in range(rng.randint(1, 3)):
        score_hand(walker)
    walker.wander(rng.randint(0, 2))
    if phone.screen.warns_of_full_storage:
        walker.report.count("checks", "a warning of full storage")
    if rng.random() < (0.15 if phone.screen.warns_of_full_storage else 0.8):
        phone.reload()
    walker.settle()
    phone.set_storage_full(False)


def lose_a_reply(walker):
    """The next write reaches the server, and the connection drops before its reply."""
    phone = walker.phone
    phone.link.cuts_next_reply = True
    for _ in range(8):
        if phone.is_online:
            walker.wander(1)
    if not phone.is_online:
        walker.report.count("checks", "a lost reply")
        walker.wander(walker.rng.randint(0, 3))
    phone.link.cuts_next_reply = False
    walker.settle()


def visit_old_game(walker):
    """Opens an old game or the sample, and then looks around or loses the connection."""
    phone, rng, store = walker.phone, walker.rng, walker.store
    walker.return_to_table()
    if not (other_matches := store.other_matches()):
        return
    match, page = rng.choice(other_matches), rng.choice(["", "/record"])
    phone.go(f"/matches/{match}{page}")
    is_only_looking = page or store.is_old(match)  # Opening another table's game moves the phone there.
    if phone.is_secure and is_only_looking and rng.random() < 0.8:
        reopen_offline(walker)
    else:
        walker.wander(rng.randint(1, 6))


def reopen_offline(walker):
    """Reopens the app with no connection. It must show the game in progress, and score in that game."""
    phone, store = walker.phone, walker.store
    phone.wait_for_service_worker()
    current = store.last_played()
    phone.go_offline()
    screen = phone.go("/")
    if not (screen.scores and screen_checks.shows_score(screen, store.state(current))):
        phone.fail(SCREEN_IS_TRUE, "the app reopened on another game or an old score", screen.scores)
    score_hand(walker)
    for write in phone.writes.open_writes:
        write.match = current
    walker.report.count("checks", "reopened offline")
    walker.settle()


def edit_form(walker):
    """Changes a form, sometimes while the other phone scores, and submits or abandons it."""
    phone, rng = walker.phone, walker.rng
    form = rng.choices(list(FORMS), list(FORMS.values()))[0]
    phone.go(f"/matches/{walker.current_match()}/{form}")
    for _ in range(rng.randint(1, 3)):
        fields = [each for each in phone.screen.controls if each.kind != "link" and not each.is_write]
        if fields:
            walker.use(rng.choice(fields))
    if rng.random() < 0.3:
        walker.switch_phone()
        walker.return_to_table()
        score_hand(walker)
        walker.switch_phone()
    if phone.screen.edits and not phone.screen.sheets and rng.random() < 0.4:
        input_checks.abandon_form(phone)
        walker.wander(rng.randint(1, 2))
    for _ in range(4):
        screen = phone.screen
        if not screen.is_table and (screen.edits or screen.sheets):
            walker.use(next((each for each in screen.controls if each.is_main), None) or walker.pick())


def referee_hand(walker):
    """Deals if need be, and enters cards on the pad."""
    phone, rng = walker.phone, walker.rng
    walker.return_to_table()
    walker.use(phone.screen.by_label("Referee hand"))
    for _ in range(rng.randint(2, 5)):
        if not phone.screen.sheets:
            walker.use(
                phone.screen.by_label(rng.choice(["Spread", "Hit|Enter .*", "End turn|Enter .*", "Drop"]))
            )
        for _ in range(3):
            if phone.screen.pad and not phone.screen.status and rng.random() < 0.3:
                rng.choice([input_checks.check_reload, input_checks.check_close_and_reopen])(phone)
            if phone.screen.sheets:
                walker.wander(1)


WEIGHTS = {
    referee_hand: 1,
    play_offline: 1.2,
    score_on_two_offline_phones: 1,
    score_with_full_storage: 0.8,
    lose_a_reply: 1,
    visit_old_game: 1,
    edit_form: 2,
}
