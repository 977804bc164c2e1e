"""Playing under different house rules, with limits on the number of taps."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from referee.rules.model.house_rules import DEFAULT_RULES, SETTINGS


def fill_new_match(phone, names):
    phone.tap("New match")
    for seat, name in enumerate(names.split(), 1):
        phone.type(f"Player {seat}", name)
    return phone


def test_first_to_five_takes_five_taps_and_the_names_from_home_to_the_first_scored_hand(phone):
    with phone.max_taps(5):
        fill_new_match(phone, "Ana Ben").tap("Start the match").tap("To the table").tap("Ana").tap(
            "Dropped lowest"
        )
    phone.sees_score(Ana=1).does_not_see("pays")


def test_a_classic_match_for_quarters_is_played_finished_and_shared(phone):
    fill_new_match(phone, "Ray Dee Mama Marcus").tap("Classic").press(
        phone.page.get_by_text("How does your family play?")
    )
    phone.tap("Coins").sees("These are your own rules.").type("A name for these rules", "Quarters")
    expect(phone.control("Classic")).not_to_be_checked()
    phone.tap("Start the match").sees("A win takes 0.25 from each other player").tap("To the table")
    with phone.max_taps(2):
        phone.tap("Dee").tap("Tonked out")
    with phone.max_taps(5):  # One more for the dropper, and two for who else was as low.
        phone.tap("Dee").tap("Caught the drop").tap("Ray").tap("Mama").tap("Nobody else")
    with phone.max_taps(7):  # Open the page, pick the dropper, type four totals, submit.
        phone.tap("Dispute").tap("Mama").enter_totals(Ray=20, Dee=11, Mama=4, Marcus=30).tap(
            "No, put it in the tally as hand 3"
        )
    expect(phone.page.locator(".players .chips")).to_have_text(
        ["\N{MINUS SIGN}1.75", "+2.25", "+0.50", "\N{MINUS SIGN}1.00"]
    )
    assert phone.fits_one_screen()
    phone.tap_menu("Finish the night").sees("Dee wins the match").sees("Ray pays Dee 1.75.").tap("Share")
    text = phone.top.get_by_label("As text").input_value()
    assert (
        text.startswith("Tonk: Dee wins the match.\nDee: +2.25 (3 wins)\n") and "\nRay pays Dee 1.75." in text
    )
    with phone.page.expect_download() as saved:
        phone.tap("Save the picture")
    with Image.open(saved.value.path()) as image:
        assert (image.width, image.height > 800, len(image.getcolors(2**20)) > 100) == (
            1080,
            True,
            True,
        )

    phone.tap("Close").tap_menu("New match").tap("Classic")
    expect(phone.page.get_by_label("Stake").first).to_have_value("1")
    expect(phone.control("Classic")).to_be_checked()
    phone.tap("Quarters").tap("Start the match").sees("A win takes 0.25").sees("Play until you stop.")


def test_a_match_continues_from_a_paper_score_sheet(at_table):
    phone = at_table("Ana Ben Cy")
    with phone.max_taps(2):
        phone.tap("We've started already").type("Ana's wins", 3).type("Ben's wins", 2).type("Cy's wins", 2)
        phone.tap("Carry on from these").sees_score(Ana=3, Ben=2, Cy=2)
    assert phone.player_row("Cy").bounding_box()["y"] > 640 / 2
    with phone.max_taps(2):
        phone.tap("Ana").tap("Tonked out").sees("wins the match")
    assert len(phone.state()["results"]) == 1
    phone.tap("The record").sees("Carried over at the start")


def test_a_hand_is_played_with_seven_cards_and_wild_deuces(phone):
    fill_new_match(phone, "Ana Ben").press(phone.page.get_by_text("How does your family play?")).tap(
        "Any time"
    )
    phone.page.get_by_label("Cards dealt").select_option("7")
    phone.page.get_by_label("Wild deuces").select_option("True")
    phone.tap("Start the match").sees("Deuces are wild").sees("There is no opening tonk").tap(
        "To the table"
    ).tap("Deal")
    with phone.max_taps(5):
        phone.tap("Spread").pick("9H JH 2C").tap("Ana spreads").sees("Ana's run")
    with phone.max_taps(3):
        phone.tap_spread().pick("2S").tap("Ben")
    assert phone.fits_one_screen()
    with phone.max_taps(2):
        phone.tap("End turn").tap("Drop")
    phone.tap("Enter Ana").pick("2D AC AD 3S").tap("Show Ana").tap("Enter Ben").enter_total(30).tap(
        "Show Ben"
    )
    phone.sees("Ana dropped with 7, lower than every other hand.")


def test_the_picker_has_only_the_cards_of_the_deck(at_table):
    expect(at_table("Ana Ben", "deal", deck=40).tap("Spread").top.locator(".deck button")).to_have_count(40)


def test_a_phone_with_a_share_sheet_is_given_the_image_and_the_text(phone, server):
    phone.context.add_init_script(
        "navigator.canShare = () => true;"
        "navigator.share = async ({ files, text }) => { window.given = [files[0].type, text]; };"
    )
    phone.tap("Settle a dispute").enter_totals(Player_1=5, Player_2=5).tap("Share")
    kind, text = phone.page.evaluate("given")
    assert (kind, text.splitlines()[:2]) == ("image/png", ["Tonk: Player 2 wins.", "Player 1: 5"])


def test_offline_a_catch_asks_what_the_payments_need(at_table):
    phone = at_table("Ray Dee Mama Marcus", preset="classic", stake=25)
    phone.context.set_offline(True)
    phone.tap("Dee").tap("Caught the drop").sees("Who dropped?").tap("Ray").tap("Mama").tap("Nobody else")
    phone.context.set_offline(False)
    expect(phone.page.locator(".players .chips")).to_have_text(
        ["\N{MINUS SIGN}100", "+100", "+25", "\N{MINUS SIGN}25"]
    )


def test_the_stake_stays_in_view_while_it_is_deleted_and_typed_again(phone):
    fill_new_match(phone, "Ana Ben").press(phone.page.get_by_text("How does your family play?")).tap("Coins")
    for typed in ("0", ""):
        with phone.page.expect_response("**/follow-on"):
            phone.type("Stake", typed)
    phone.tap("Start the match").sees("“Stake”, in cents, must be")
    phone.type("Stake", "0.50").tap("Start the match").sees("A win takes 0.50")


def open_every_rule(phone):
    for heading in ("How does your family play?", "All the other house rules"):
        phone.press(phone.page.get_by_text(heading))


def test_every_house_rule_set_on_the_page_reaches_the_match(phone):
    open_every_rule(fill_new_match(phone, "Ana Ben"))
    phone.tap("Chips")
    wanted = {}
    for name, setting in SETTINGS.items():
        value = [each for each in setting.values if each != getattr(DEFAULT_RULES, name)][:3][-1]
        field = phone.page.locator(f"#rule-{name}")
        with phone.page.expect_response("**/follow-on"):
            field.fill(str(value)) if isinstance(setting.values, range) else field.select_option(str(value))
        wanted[name] = [value] if setting.many else value
    rules = phone.tap("Start the match").state()["rules"]
    assert {name: rules[name] for name in SETTINGS} == wanted


@pytest.mark.parametrize(
    ("typed", "totals"), [("13, 49, 50", [13, 49, 50]), ("47-50", [47, 48, 49, 50]), ("48 and 50", [48, 50])]
)
def test_opening_totals_are_stored_as_typed(phone, typed, totals):
    open_every_rule(fill_new_match(phone, "Ana Ben"))
    phone.type("Opening tonk totals", typed).tap("Start the match")
    assert phone.state()["rules"]["opening_totals"] == totals
