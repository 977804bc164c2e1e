"""The table page: moves, photos, refusals and unsent taps."""

from PIL import ExifTags, Image
from playwright.sync_api import expect

from support.phone import PHOTOS

RUN = ("deal", "Ana spreads 4S 5S 6S", "Ana discards")
FOUR_PLAYERS = "Ana Ben Cy Dee"


def test_a_refused_spread_keeps_its_cards_to_be_fixed(at_table):
    phone = at_table("Ana Ben", "deal").tap("Spread").pick("4S 5S 7S").tap("Ana spreads")
    phone.sees("4♠ 5♠ 7♠ is not a spread: a run has no gaps.").tap("Back")
    phone.pick("7S 6S").tap("Ana spreads").sees("Ana's run")


def test_a_spread_offers_only_what_fits_and_explains_what_does_not(at_table):
    phone = at_table("Ana Ben", *RUN).tap_spread()
    expect(phone.top.locator("[data-card]")).to_have_count(2)
    phone.tap("Another card").pick("5S").sees("5♠ is in Ana's run.")
    sizes = [card.bounding_box() for card in phone.top.locator(".deck button").all()]
    assert len(sizes) == 52
    assert all(min(box["width"], box["height"]) >= 44 and box["y"] + box["height"] <= 640 for box in sizes)
    phone.pick("8S").tap("Ben hits").sees("8♠ does not fit Ana's 4♠ 5♠ 6♠. Only 3♠ or 7♠ does.")
    assert phone.state()["version"] == 1


def test_a_spread_and_a_hit_are_entered_by_photo(at_table):
    phone = at_table("Ana Ben", "deal").tap("Spread").upload_photo("spread.jpg", "Take photo")
    expect(phone.top.locator(".photo .tag")).to_have_count(3)
    phone.tap("Ana spreads").tap_spread().upload_photo("hit.jpg")
    assert phone.chosen_cards() == ["7S"]
    phone.tap("Ben")
    assert phone.state()["spreads"][0]["cards"] == ["4S", "5S", "6S", "7S"]


def test_a_phones_large_sideways_photo_is_shrunk_upright_before_it_is_sent(at_table, tmp_path):
    held_sideways = Image.Exif()
    held_sideways[ExifTags.Base.Orientation] = 6
    with Image.open(PHOTOS / "spread.jpg") as photo:
        stored = photo.resize((4000, 3000)).transpose(Image.Transpose.ROTATE_90)
    stored.save(tmp_path / "large.jpg", exif=held_sideways)
    phone = at_table("Ana Ben", "deal").tap("Spread").upload_photo(tmp_path / "large.jpg")
    for side, pixels in {"naturalWidth": 2000, "naturalHeight": 1500}.items():
        expect(phone.top.locator(".photo img")).to_have_js_property(side, pixels)
    assert sorted(phone.chosen_cards()) == ["4S", "5S", "6S"]


def test_a_card_that_the_match_knows_is_elsewhere_is_marked_and_can_be_fixed(at_table):
    phone = (
        at_table("Ana Ben", "deal", "Ana discards 4S", "Ben draws stock")
        .tap("Spread")
        .upload_photo("spread.jpg")
    )
    phone.sees("4♠ is buried in the discards, so check that card.").sees("Is 4♠ right?")
    expect(phone.top.locator(".tag.doubtful")).to_contain_text("4♠")
    phone.pick("7S").tap("Ben spreads")
    assert phone.state()["spreads"][0]["cards"] == ["5S", "6S", "7S"]


def test_a_file_that_is_not_a_photo_is_refused_and_the_cards_can_still_be_tapped(at_table, tmp_path):
    (tmp_path / "list.jpg").write_text("eggs, milk")
    phone = at_table("Ana Ben", "deal").tap("Spread").upload_photo(tmp_path / "list.jpg")
    expect(phone.top.locator(".fault")).to_contain_text("photo")
    phone.pick("4S 5S 6S").tap("Ana spreads").sees("Ana's run")


def test_the_next_group_to_mark_is_shown_at_once_so_that_nothing_moves_under_a_finger(at_table):
    moves = ("deal", "Ana spreads 7C 7D 7H", "Cy is up", "Cy discards QD", "Ana drops")
    phone = (
        at_table("Ana Ben Cy", *moves, opening_wait=0).upload_photo("showdown.jpg").sees("2 still to mark")
    )
    phone.top.locator(".tools").scroll_into_view_if_needed()
    tops = phone.top.get_by_role("button", name="2 still to mark").evaluate(
        """async (button) => {
            const top = () => document.querySelector(".unmarked").getBoundingClientRect().top;
            const before = top();
            button.click();
            const atOnce = top();
            await new Promise((done) => setTimeout(done, 200));
            return { before, atOnce, later: top() };
        }"""
    )
    assert tops["before"] < tops["atOnce"] == tops["later"]


def test_a_three_player_drop_is_settled_from_one_photo(at_table):
    moves = ("deal", "Ana spreads 7C 7D 7H", "Cy is up", "Cy discards QD", "Ana drops")
    phone = (
        at_table("Ana Ben Cy", *moves, opening_wait=0).upload_photo("showdown.jpg").sees("2 still to mark")
    )
    for card, owner in {"AC": "Ana", "7C": "Not a hand", "QD": "Not a hand"}.items():
        expect(phone.group(card).locator(".choices [aria-pressed=true]")).to_have_text(owner)
    phone.tap("Ben", phone.group("KH")).reload().tap("Cy", phone.group("5H"))
    number = {card: phone.group(card).locator(".number").inner_text() for card in ("KH", "5H")}
    phone.tap("king of hearts").tap(f"Move to {number['5H']}").tap("five of hearts").tap(
        f"Move to {number['KH']}"
    )
    phone.tap("Confirm the hands").sees("Ana dropped with 5, lower than every other hand.")
    assert phone.state()["results"][0]["totals"] == [5, 27, 17]


def test_an_opening_tonk_is_claimed_by_photo(at_table):
    phone = at_table(FOUR_PLAYERS, "deal").tap("Opening tonk").upload_photo("hand-high.jpg").tap("Cy")
    phone.sees("Cy claimed an opening tonk, with 49 at the deal.").sees_score(Cy=2)


def test_two_opening_tonks_force_a_redeal_under_playmore(at_table):
    phone = at_table("Ana Ben", "deal", preset="playmore").tap("Opening tonk").tap("More than one")
    phone.tap("Ana's hand").pick("9C 10D JH QS KC").tap("Done").tap("Ben's hand").pick("10C JD QH KS KD").tap(
        "Done"
    )
    phone.tap("Rule on the claims").sees("Nobody wins: deal again")


def test_playmore_gives_the_others_a_final_turn_after_a_drop(at_table):
    phone = at_table("Ana Ben Cy", "deal", preset="playmore").tap("Drop").sees("Ben's final turn")
    phone.tap("Ana").tap("Show their hand").enter_total(12).tap("Show Ana")
    phone.tap("End turn").sees("Cy's final turn").tap("End turn")
    phone.tap("Enter Ben").enter_total(12).tap("Show Ben").tap("Enter Cy").enter_total(30).tap("Show Cy")
    phone.sees("a tie goes to the dropper. This rests on a house decision").sees_score(Ana=1)


def test_a_forgotten_hit_goes_on_its_players_last_turn(at_table):
    phone = (
        at_table(FOUR_PLAYERS, *RUN, "Dee is up").tap_spread().pick("7S").tap("Ben").tap("On Ben's last turn")
    )
    phone.sees("Dee's turn")
    expect(phone.player_row("Ana")).to_contain_text("waits 2 turns")
    phone.tap_spread().pick("8S").tap("Cy").tap("Now").sees("Cy's turn")


def test_a_refusal_is_overridden_in_one_tap_and_keeps_the_input(at_table):
    phone = at_table("Ana Ben", "deal").tap("Drop")
    with phone.max_taps(1):
        phone.tap("Ana has waited: drop").sees("Ana dropped")
    phone.tap("Enter Ana").pick("AC 2C").tap("Show Ana").sees("Ana holds 5 cards, not 2.")
    with phone.max_taps(1):
        phone.tap("Use these cards anyway")
    assert phone.state()["players"][0]["known"] == ["AC", "2C"]


def test_an_automatic_win_offers_not_out_yet(at_table):
    phone = at_table("Ana Ben", *RUN[:2]).tap("Spread").pick("9C 9D 9H").tap("Ana spreads").sees_score(Ana=2)
    phone.tap("Not out yet").sees_score(Ana=0).sees("Ana's set")
    expect(phone.player_row("Ana")).to_contain_text("1 card")


def test_a_tap_while_the_laptop_sleeps_is_shown_as_unsent_and_goes_when_it_wakes(at_table, server):
    phone = at_table("Ana Ben", "deal")
    server.kill()
    phone.tap("End turn").sees("Unsent: “End turn”. Wake the laptop").sees("Ana's turn")
    server.start()
    phone.sees("Ben's turn").does_not_see("Wake the laptop,")
    assert phone.state()["version"] == 2


def test_links_are_blocked_while_the_server_is_unreachable(phone, server):
    server.kill()
    phone.sees("Wake the laptop.").tap("New match").sees("Wake the laptop first.").sees("Settle a dispute")


def test_a_tap_whose_response_was_lost_is_repeated_exactly_after_a_reload_and_counts_once(at_table, server):
    phone, sent = at_table("Ana Ben", "deal"), []

    def lose_response(route):
        sent.append(route.request.post_data_json)
        if len(sent) == 1:
            server.send("POST", f"/matches/{phone.match_id}/moves", route.request.post_data)
        if is_losing_responses:
            route.abort()
        else:
            route.continue_()

    is_losing_responses = True
    phone.page.route("**/moves", lose_response)
    phone.tap("End turn").sees("Unsent").reload().sees("Unsent")
    is_losing_responses = False
    phone.does_not_see("Unsent").sees("Ben's turn")
    assert (phone.state()["version"], sent[-1], sent[0]["version"]) == (2, sent[0], 1)


def test_an_unsent_tap_that_comes_back_stale_is_not_sent_again(at_table, server):
    phone = at_table("Ana Ben", "deal")
    phone.context.set_offline(True)
    phone.tap("End turn").sees("Unsent")
    server.step(phone.match_id, "Ana spreads 4S 5S 6S")
    phone.context.set_offline(False)
    phone.sees("Yours was not entered").sees("Ana's run").does_not_see("Unsent")
    assert phone.state()["version"] == 2


def test_turning_the_phone_keeps_the_sheet_and_the_table_still_fits(at_table):
    phone = at_table(FOUR_PLAYERS, *RUN).tap("Spread").pick("9C")
    phone.page.set_viewport_size({"width": 640, "height": 360})
    phone.pick("9D 9H").tap("Ben spreads").sees("Ben's set")
    expect(phone.page.get_by_role("button", name="End turn")).to_be_in_viewport(ratio=1)


def test_named_draws_named_discards_and_a_stock_out_can_be_entered(at_table):
    phone = (
        at_table("Ana Ben")
        .tap_menu("Deal named cards")
        .tap("Ana")
        .tap("The card turned up")
        .pick("KD")
        .tap("Done")
    )
    phone.press(phone.page.get_by_role("button", name="Deal", exact=True))
    phone.tap("Ben").tap("Draw").tap("From the discards").tap("Ben").tap("Discard a named card").pick(
        "2C"
    ).tap("Discard")
    assert phone.state()["players"][1]["known"] == ["KD"]
    phone.tap("Ana").tap("The stock is out").sees("The stock ran out")


def test_this_hands_moves_can_be_changed_and_removed(at_table):
    phone = at_table("Ana Ben", *RUN, "Ben hits 7S").tap_menu("This hand's moves")
    phone.tap("Change: Ben hit").pick("3S").tap("Change it")
    assert phone.state()["spreads"][0]["cards"][0] == "3S"
    phone.tap_menu("This hand's moves").tap("Remove: Ben hit").tap("Undo").tap("Redo")
    assert len(phone.state()["spreads"][0]["cards"]) == 3
    phone.tap_menu("This hand's moves").tap("Misdeal").sees("Spreads appear here")


def test_players_can_correct_declare_reseat_change_the_rules_and_end_early(at_table):
    phone = at_table("Ana Ben Cy", "deal").tap_menu("Correct the referee").tap("Cy")
    phone.page.get_by_label("Cy's wait").fill("0")
    phone.tap("Correct it")
    assert phone.state()["players"][2]["can_drop"]
    phone.tap_menu("Declare a result").tap("Ana").tap("Caught the drop").press(
        phone.page.get_by_text("Share the win")
    )
    phone.tap("Ben", phone.page.locator("details")).tap("Put it in").sees("Ana and Ben win")
    phone.tap_menu("Seats").page.get_by_label("Player 2").fill("Dee")
    phone.tap("Change the seats").tap("Dee is a new player").sees_score(Ana=1, Dee=0)
    phone.tap("Rules").tap("Change the rules").page.get_by_label("Cards dealt").select_option("7")
    phone.tap("Play by these rules").tap_menu("Seats").tap("End the match early").sees("Ended early")
    final = phone.state()
    assert (final["order"], final["rules"]["hand_size"], final["rules"]["opening_totals"]) == (
        [0, 3, 2],
        7,
        [],
    )
