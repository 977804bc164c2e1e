"""The score screen between hands, game over, and the forms that fix a score."""

from playwright.sync_api import expect

from support.phone import center
from support.screen_checks import LONG_NAMES

FOUR = "Ana Ben Cy Dee"
SIX_LONG = " ".join(LONG_NAMES)
MONEY = {"stake": 25, "stake_unit": "cents", "target": None}
SHOWDOWN = {"type": "settle", "dropper": 0, "hands": [9, 12, 9, 30, 22, 14]}


def tile_boxes(phone):
    return [tile.bounding_box() for tile in phone.page.locator("button.tile").all()]


def balances(phone):
    return [player["chips"] for player in phone.state()["players"]]


def test_a_hand_takes_two_taps_and_a_catch_three_and_the_tiles_never_move(at_table):
    phone = at_table(FOUR)
    boxes = tile_boxes(phone)
    with phone.max_taps(2):
        phone.tap("Ana").tap("Tonked out").sees("TONK!").sees_score(Ana=2)
    assert tile_boxes(phone) == boxes
    with phone.max_taps(3):
        phone.tap("Cy").tap("Caught the drop").tap("Ben").sees("Ben's caught!").sees_score(Cy=1)
    assert tile_boxes(phone) == boxes
    phone.tap("Undo").sees("Undone: Cy caught Ben").sees("TONK!").sees_score(Cy=0)
    assert tile_boxes(phone) == boxes
    phone.tap("Redo").sees_score(Cy=1).tap("Cy").tap("Caught the drop").tap("Skip").sees_score(Cy=2)


def test_a_slow_reply_does_not_close_the_sheet_for_the_next_hand(at_table):
    phone, held = at_table(FOUR), []
    phone.page.route("**/moves", lambda route: held.append(route), times=1)
    with phone.page.expect_request("**/moves"):
        phone.tap("Ana").control("Tonked out").dispatch_event("click")
    phone.control("Ben", phone.page.locator("body")).dispatch_event("click")
    phone.sees("How did Ben win?")
    held[0].continue_()
    phone.sees_score(Ana=2).tap("Dropped and won").sees_score(Ana=2, Ben=1)


def test_a_catch_asks_only_what_the_payments_need(at_table):
    phone = at_table("Ana Ben", catch_pays="each_lower", **MONEY)
    phone.tap("Ana").tap("Caught the drop").sees("Ben's caught!")
    assert balances(phone) == [50, -50]
    phone = at_table(FOUR, catch_pays="each_lower", **MONEY).tap("Ana").tap("Caught the drop")
    phone.does_not_see("Skip").tap("Ben").sees("Who else tied or beat Ben?").tap("Nobody else")
    phone.sees("Ben owes Ana 50¢. Cy and Dee each owe Ana 25¢.")
    phone.tap("Ana").tap("Caught the drop").tap("Ben").tap("Cy").tap("Dee").tap("Cy").tap("Score it")
    assert balances(phone.sees_score(Ana=2)) == [200, -150, -50, 0]


def test_two_to_six_tiles_go_clockwise_and_fill_the_screen_without_scrolling(at_table):
    for seats in range(2, 7):
        phone = at_table(" ".join(LONG_NAMES[:seats]), f"{LONG_NAMES[0]} wins drop", **MONEY)
        for size in ((360, 640), (640, 360), (820, 1180), (1180, 820)):
            phone.page.set_viewport_size({"width": size[0], "height": size[1]})
            page_size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
            assert phone.page.evaluate(page_size) == list(size), seats
            boxes = tile_boxes(phone)
            assert sum(box["width"] * box["height"] for box in boxes) > 0.4 * size[0] * size[1]
            points = [center(box) for box in boxes]
            edges = zip(points, points[1:] + points[:1], strict=True)
            assert seats == 2 or sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in edges) > 0


def test_a_name_of_eleven_letters_and_a_large_balance_are_not_cut_off(at_table):
    adjust = {"type": "adjust", "chips": [12550, -12550, 0, 0, 0, 0]}
    phone = at_table("Christopher Ben Cy Dee Eli Bernadette", adjust, **MONEY)
    overflowing = "(all) => all.filter((each) => each.scrollWidth > each.clientWidth + 1).length"
    assert phone.sees("+$125.50").page.locator(".tile, .tile bdi").evaluate_all(overflowing) == 0


def test_back_closes_the_sheet_and_stays_at_the_table(at_table):
    phone = at_table().tap("Ana").sees("How did Ana win?")
    phone.back().does_not_see("How did Ana win?").sees("Tap who won")


def test_not_out_yet_takes_back_an_automatic_win(at_table):
    phone = at_table("Ana Ben", "deal", "Ana spreads 4S 5S 6S")
    phone.server.step(phone.match_id, "Ana spreads 9C 9D 9H")
    phone.sees_score(Ana=2).tap("Not out yet").sees_score(Ana=0)
    expect(phone.player_row("Ana")).to_contain_text("1 card")


def test_a_won_game_can_be_undone_continued_ended_and_shared(at_table):
    phone = at_table(target=1).tap("Ana").tap("Dropped and won").sees("Game over")
    phone.tap_menu("Undo").sees_score(Ana=0).tap("Redo").sees("Game over")
    phone.tap("Keep playing").tap("3 wins").sees("First to 3").sees_score(Ana=1)
    phone.tap_menu("End game").sees("Ana is ahead with 1 win.").tap("End it: Ana wins").sees("Ana wins!")
    phone.reload().tap("Share").sees("Copy text")


def test_fix_the_score_forgets_an_abandoned_draft_and_sends_only_what_changed(at_table, server):
    phone = at_table("Ana Ben Cy").tap("Started on paper?").type("Ana's wins", 4).type("Ben's wins", 4)
    expect(phone.reload().page.get_by_label("Ana's wins")).to_have_value("4")
    phone.back().tap("Ana").tap("Dropped and won").sees_score(Ana=1).tap_menu("Fix the score")
    expect(phone.page.get_by_label("Ana's wins")).to_have_value("1")
    expect(phone.page.get_by_label("Ben's wins")).to_have_value("")
    server.step(phone.match_id, "Ana wins tonk_out")
    phone.type("Cy's wins", 2).tap("Save").sees("Ana tonked out").tap("OK")
    phone.tap("Save").sees("The score was changed").sees_score(Ana=3, Ben=0, Cy=2)


def test_other_result_takes_a_shared_win_and_an_edit_sends_no_hidden_answer(at_table):
    phone = at_table("Ana Ben Cy").tap_menu("Tie or redeal").tap("Caught the drop").tap("Ana")
    phone.tap("Cy", phone.page.get_by_role("group", name="Who dropped?"))
    phone.tap("Ben", phone.page.locator("details")).tap("Score it").sees_score(Ana=1, Ben=1, Cy=0)
    match = phone.match_id
    phone.open_match(match, "/hands/1/amend").sees("Edit hand 1").tap("Tonked out").tap("Ben").tap("Save")
    phone.open_match(match).sees("Hand 1 edited").sees_score(Ana=0, Ben=2).does_not_see("caught")
    assert phone.state()["results"][0].get("dropper") is None


def test_the_first_visit_to_the_score_is_small(phone, server):
    match, cold = server.new_match(FOUR, "Ana wins drop"), phone.context.new_cdp_session(phone.page)
    cold.send("Network.enable")
    cold.send("Network.setCacheDisabled", {"cacheDisabled": True})
    phone.open_match(match).page.evaluate("document.fonts.ready")
    sizes = phone.page.evaluate(
        """Object.fromEntries(performance.getEntries().filter((each) => "encodedBodySize" in each)
            .map((each) => [each.name, each.encodedBodySize]))"""
    )
    assert len(sizes) <= 25
    assert sum(sizes.values()) <= 100_000
    assert not [url for url in sizes if any(f"/js/{name}/" in url for name in ("forms", "cards", "hand"))]


def test_every_screen_and_sheet_is_accessible_and_fits_six_long_names(at_table):
    phone = at_table(SIX_LONG, catch_pays="each_lower", **MONEY | {"target": 3}).check_screen()
    match = phone.match_id
    phone.tap(LONG_NAMES[1]).check_screen().tap("Caught the drop").tap(LONG_NAMES[0]).tap(LONG_NAMES[2])
    phone.check_screen().tap("Score it").server.step(match, SHOWDOWN)
    phone.sees("Had 30").check_screen().tap("Menu").check_screen().tap("End game").check_screen()
    phone.open_match(match, "/scores").check_screen().open_match(match, "/hands/1/amend").check_screen()
    phone.server.step(match, f"{LONG_NAMES[2]} wins tonk_out")
    phone.open_match(match).check_screen()
    payments = phone.page.get_by_role("list", name="Settle up").get_by_role("listitem").all()
    assert len(payments) >= 4
    for payment in payments:
        payment.evaluate("(row) => row.scrollIntoView({ block: 'center' })")
        expect(payment).to_be_in_viewport(ratio=0.99)


def test_changing_the_dealer_between_hands_stays_on_the_score(at_table):
    phone = at_table("Ana Ben Cy").tap_menu("Change the dealer").check_screen().tap("Still Cy")
    phone.go(f"/matches/{phone.match_id}").tap_menu("Change the dealer").tap("Ben").sees("Ben deals")
    expect(phone.player_row("Ben")).to_contain_text("Dealer")
    assert (phone.state()["dealer"], phone.state()["phase"]) == (1, "between_hands")
    expect(phone.page.locator("dialog[open]")).to_have_count(0)
