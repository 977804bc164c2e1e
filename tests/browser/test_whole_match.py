"""A whole game from joining to Play again, with limits on the number of taps."""

from playwright.sync_api import expect

from support.setup_page import type_names


def test_a_family_plays_a_game_to_five_wins(phone):
    assert phone.page.evaluate("isSecureContext") is False
    type_names(phone.tap("New game"), "Dee Ana Ben Cy").tap("Start").sees("First to 5")
    phone.tap("Read the rules").sees("The lowest hand wins.").tap("Back")

    # Hand 1 is refereed. Ana is hit, is refused, waits, drops and is caught.
    phone.tap("Referee hand")
    with phone.max_taps(5):
        phone.tap("Spread").pick("7C 7D 7H").tap("Ana spreads")
    with phone.max_taps(1):
        phone.tap("End turn").sees("Ben's turn")
    with phone.max_taps(3):
        phone.tap_spread().pick("7S").tap("Ben hits")
    expect(phone.player_row("Ana")).to_contain_text("Wait 2 turns")
    assert phone.fits_one_screen()
    phone.tap("End turn").tap("End turn").tap("End turn").tap("Skip ahead one round").sees("Ana's turn")
    phone.tap("Drop").sees("Ben hit Ana's spread once.").tap("Close").tap("Skip ahead one round")
    with phone.max_taps(1):
        phone.tap("Drop").sees("Ana dropped")
    phone.tap("Enter Ana").pick("9H 4D").tap("Show Ana")
    phone.tap("Enter Ben").pick("KS KH 2C 3C").tap("Show Ben")
    phone.tap("Enter Dee").enter_total(31).tap("Show Dee")
    phone.tap("Enter Cy").upload_photo("hand-low.jpg")
    assert sorted(phone.chosen_cards()) == ["2D", "2S", "3H", "4C", "AC"]
    phone.tap("Show Cy").sees("Ana dropped with 13, but Cy has only 12.")
    expect(phone.page.locator(".tile-total")).to_have_text(["Had 31", "Had 13", "Had 25", "Had 12"])
    phone.tap("Hand 1").tap("Which rule says so?").sees("Playmore gives the same result").back()

    # Hand 2 is scored for the wrong player, and undone.
    phone.tap("Ben").tap("Tonked out").sees_score(Ben=2).tap("Undo").sees_score(Ben=0)
    with phone.max_taps(2):
        phone.tap("Dee").tap("Tonked out").sees_score(Dee=2)
    phone.tap("Cy").tap("Tonked out").sees_score(Cy=3)

    # Hand 4 is a drop to settle.
    with phone.max_taps(7):
        phone.tap("Settle a drop").tap("Cy dropped").enter_totals(Ana=20, Ben=9, Cy=8, Dee=15)
        phone.sees("Cy dropped with 8, the lowest hand.").press(phone.top.locator(".primary"))
    phone.sees_score(Cy=4)

    # Someone else wins next, since a tap for the same winner within a minute would be questioned.
    phone.tap("Ana").tap("Dropped and won").sees_score(Ana=1)
    phone.tap("Cy").tap("Discarded last card").sees("Game over").sees("Cy wins!")
    finished = phone.sees_score(Ana=1, Ben=0, Cy=5, Dee=2).match_id
    with phone.max_taps(1):
        phone.tap("Play again").sees("Ready to play").sees_score(Cy=0)
    assert phone.match_id != finished


def test_the_sample_opens_in_one_tap_and_can_be_played_on(phone):
    with phone.max_taps(1):
        phone.tap("Try a sample game").sees("Wait 1 turn")
    phone.tap("Ana").sees("Ben hit Ana's spread once").tap("Close").tap("End turn").sees("Ana's turn")
