from support.screen_checks import LONG_NAMES


def test_a_long_name_does_not_push_the_last_word_out_of_the_pads_title(phone, server):
    name = max(LONG_NAMES, key=len)
    match_id = server.api("/matches", {"players": [name, "Ben"]})[1]["id"]
    title = phone.open_match(match_id).tap("Settle a drop").tap(f"{name}'s hand").top.locator("h2")
    assert title.text_content() == f"{name}'s hand"
    assert title.evaluate("title => title.scrollWidth <= title.clientWidth")
