import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.rules import Card, Refusal, parse_cards
from referee.rules.model.cards import DECK, in_words, total


@pytest.mark.parametrize(
    "typed",
    [
        "10H",
        "10h",
        "TH",
        "10♥",
        "♥10",
        "10♥\ufe0f",
        "10❤\ufe0f",
        "10♡",
        "H10",
        "Ten of Hearts",
        " ten  heart ",
        "\uff11\uff10H",
    ],
)
def test_a_card_is_read_however_it_is_typed(typed):
    assert Card(typed) == "10H"


@pytest.mark.parametrize(
    "typed",
    [
        "AS 10H QD",
        "as,10h; qd",
        "A♠–10♥—Q♦",
        "♠A ♥10 ♦Q",
        "A♠10♥Q♦",
        "AS\xa010H\nQD",
        "ace of spades ten of hearts-QD",
    ],
)
def test_one_string_may_hold_several_cards(typed):
    assert parse_cards(typed) == ("AS", "10H", "QD")


@pytest.mark.parametrize("typed", ["", "1H", "11H", "10", "AX", "10HX", "joker", "AS KS", "ASKS", "of"])
def test_what_is_not_one_card_is_refused(typed):
    with pytest.raises(Refusal, match="is not a card") as refusal:
        Card(typed)
    assert refusal.value.code == "bad_card"


def test_the_refusal_quotes_only_the_bad_card_and_only_its_start():
    with pytest.raises(Refusal, match=r"^“11H” is not"):
        parse_cards("AS 11H QD")
    with pytest.raises(Refusal, match=r"^“X{30}…” is not"):
        parse_cards("x" * 5000)


def test_a_card_twice_is_refused_whatever_its_spellings():
    with pytest.raises(Refusal, match="7♠ is there twice") as refusal:
        parse_cards(["7S", "seven of spades"])
    assert refusal.value.code == "duplicate_card"


def test_aces_count_one_and_pictures_ten():
    assert [card.value for card in parse_cards("AC 2C 9C 10C JC QC KC")] == [1, 2, 9, 10, 10, 10, 10]
    assert total(DECK) == 340


def test_every_way_of_printing_a_card_reads_back():
    assert all(Card(card.label) == Card(in_words(card)) == card for card in DECK)


@settings(max_examples=400)
@given(
    st.text()
    | st.lists(st.sampled_from([*DECK, "of", "ten", "♥", " ", ",", "-", "1", "\ufe0f"])).map("".join)
)
def test_any_text_gives_real_cards_or_a_clear_refusal(text):
    try:
        cards = parse_cards(text)
    except Refusal as refusal:
        assert refusal.code in ("bad_card", "duplicate_card")
    else:
        assert set(cards) <= set(DECK)
        assert parse_cards(" ".join(cards)) == cards


@pytest.mark.parametrize(
    "typed",
    ["4s5s10s", "4S/5S/10S", "4S and 5S and 10S", "4s, 5s, AND 10s.", "s4s5s10", "4♠5♠ & 10♠", "4S+5S+TS"],
)
def test_cards_are_read_however_they_are_joined(typed):
    assert parse_cards(typed) == ("4S", "5S", "10S")


@pytest.mark.parametrize(("typed", "word"), [("4s5s6", "4S5S6"), ("AS 10HX", "10HX"), ("sack", "SACK")])
def test_a_word_that_is_only_partly_cards_is_refused_whole(typed, word):
    with pytest.raises(Refusal, match=f"“{word}” is not a card"):
        parse_cards(typed)
