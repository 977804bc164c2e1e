"""A whole match from joining to the rematch, with limits on the number of taps."""

from playwright.sync_api import expect


def test_a_family_plays_a_match_to_five_wins(phone):
    assert phone.page.evaluate("isSecureContext") is False
    phone.tap("New match")
    for seat, name in enumerate(["Ana", "Ben", "Cy", "Dee"], 1):
        phone.page.get_by_label(f"Player {seat}").fill(name)
    phone.sees("Do doubles count?").tap("Start the match").sees("First to 5 wins.").tap("To the table")

    # Hand 1, refereed: Ana is hit, is refused, waits, drops and is caught.
    phone.tap("Deal")
    with phone.max_taps(5):
        phone.tap("Spread").pick("7C 7D 7H").tap("Ana spreads").sees("Ana's set")
    with phone.max_taps(1):
        phone.tap("End turn").sees("Ben's turn")
    with phone.max_taps(3):
        phone.tap_spread().pick("7S").tap("Ben hits")
    expect(phone.player_row("Ana")).to_contain_text("waits 2 turns")
    assert phone.fits_one_screen()
    phone.tap("End turn").tap("End turn").tap("End turn").tap("A round went by").sees("Ana's turn")
    phone.tap("Drop").sees("Ana must wait 1 more turn: Ben hit Ana's spread once.").tap("Play on")
    phone.tap("A round went by")
    with phone.max_taps(1):
        phone.tap("Drop").sees("Ana dropped")
    phone.tap("Enter Ana").pick("9H 4D").tap("Show Ana")
    phone.tap("Enter Ben").pick("KS KH").reload()
    assert phone.chosen_cards() == ["KS", "KH"]
    phone.pick("2C 3C").tap("Show Ben")
    phone.tap("Enter Dee").enter_total(31).tap("Show Dee")
    phone.tap("Enter Cy").upload_photo("hand-low.jpg")
    assert sorted(phone.chosen_cards()) == ["2D", "2S", "3H", "4C", "AC"]
    assert phone.server.state(phone.match_id)["phase"] == "showdown"
    phone.tap("Show Cy").sees("Ana dropped with 13, but Cy had only 12: the drop is caught.")
    expect(phone.page.locator(".ruling .sum")).to_have_text(["13", "25", "12", "31"])
    phone.press(phone.page.get_by_text("Why?")).sees("Playmore gives the same result")

    # Hand 2, scored for the wrong player and undone.
    phone.tap("Ben").tap("Tonked out").sees_score(Ben=2)
    phone.tap("Undo Ben: tonked out").sees_score(Ben=0)
    with phone.max_taps(2):
        phone.tap("Cy").tap("Tonked out").sees_score(Cy=3)

    # Hand 3, a dispute.
    with phone.max_taps(1):
        phone.tap("Dispute").sees("Mark who dropped")
    phone.tap("Cy")
    phone.enter_totals(Ana=20, Ben=9, Cy=8, Dee=15)
    phone.sees("Cy dropped with 8, lower than every other hand.").sees("Is this about hand 2?")
    with phone.max_taps(1):
        phone.tap("No, put it in the tally as hand 3").sees_score(Cy=4)

    phone.tap("Cy").tap("Discarded the last card").sees("Cy wins the match").sees_score(
        Ana=0, Ben=0, Cy=5, Dee=0
    )
    finished = phone.match_id
    with phone.max_taps(1):
        phone.tap("Rematch").sees("Tap the winner of hand 1").sees_score(Cy=0)
    assert phone.match_id != finished


def test_the_sample_opens_in_one_tap_and_can_be_played_on(phone):
    with phone.max_taps(1):
        phone.tap("Try a sample match").sees("Ana's run")
    phone.tap("waits 1 turn", phone.player_row("Ana")).sees("Ben hit Ana's spread once").tap("OK")
    phone.tap("End turn").sees("Ana's turn")


def test_setup_takes_a_preset_doubles_and_a_dealer_and_keeps_a_refused_form(phone):
    phone.tap("New match").page.get_by_label("Player 1").fill("Ana")
    phone.tap("Playmore").tap("No, as one").tap("Deals").tap("Start the match").sees("Give player 2 a name")
    phone.reload().page.get_by_label("Player 2").fill("Ben")
    phone.tap("Start the match").sees("The others then have one more turn.")
    state = phone.server.state(phone.match_id)
    assert (state["dealer"], state["rules"]["tonk_out_points"], state["rules"]["hit_wait"]) == (0, 1, "off")
