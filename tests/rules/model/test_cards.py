import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.rules import Card, Refusal, parse_cards
from referee.rules.model.cards import DECK, spell_card, total
from support.samples import sample_size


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
    with pytest.raises(Refusal, match="isn't a card") as refusal:
        Card(typed)
    assert refusal.value.code == "bad_card"


def test_the_refusal_quotes_only_the_bad_card_and_only_its_start():
    with pytest.raises(Refusal, match=r"^“11H” isn't"):
        parse_cards("AS 11H QD")
    with pytest.raises(Refusal, match=r"^“X{30}…” is too long"):
        parse_cards("x" * 5000)


def test_a_card_twice_is_refused_whatever_its_spellings():
    with pytest.raises(Refusal, match="7♠ is listed twice") as refusal:
        parse_cards(["7S", "seven of spades"])
    assert refusal.value.code == "duplicate_card"


def test_aces_count_one_and_face_cards_ten():
    assert [card.value for card in parse_cards("AC 2C 9C 10C JC QC KC")] == [1, 2, 9, 10, 10, 10, 10]
    assert total(DECK, 0) == 340


def test_every_way_of_printing_a_card_reads_back():
    assert all(Card(card.label) == Card(spell_card(card)) == card for card in DECK)


@settings(max_examples=sample_size(200))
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
    with pytest.raises(Refusal, match=f"“{word}” isn't a card"):
        parse_cards(typed)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("deuce of clubs", "2C"),
        ("Trey of Hearts", "3H"),
        ("3 of spades", "3S"),
        ("the ace of spades", "AS"),
        ("A of spades", "AS"),
        ("a king of spades and an 8 of clubs", "KS 8C"),
        ("a four, a five and a six of spades", "4S 5S 6S"),
        ("4 5 6 of spades", "4S 5S 6S"),
        ("4, 5 and 6 of spades", "4S 5S 6S"),
        ("the 4, the 5, and the 6 of spades.", "4S 5S 6S"),
        ("4-5-6 of spades", "4S 5S 6S"),
        ("4-5 of spades", "4S 5S"),
        ("2-5-9 of spades", "2S 5S 9S"),
        ("four five six spades", "4S 5S 6S"),
        ("4 5 6♠", "4S 5S 6S"),
        ("6 5 4s", "6S 5S 4S"),
        ("8910♠", "8S 9S 10S"),
        ("spades: 4 5 6, hearts: K", "4S 5S 6S KH"),
        ("♠4 5 6", "4S 5S 6S"),
        ("J Q K of hearts", "JH QH KH"),
        ("J K of spades", "JS KS"),
        ("A K of spades", "AS KS"),
        ("a 2 3 of clubs", "AC 2C 3C"),
        ("Q K A♦", "QD KD AD"),
        ("A, 5 and 9 of clubs", "AC 5C 9C"),
        ("4 5 6 of spades, 9 and king of hearts, 2D", "4S 5S 6S 9H KH 2D"),
        ("7 of spades, hearts and clubs", "7S 7H 7C"),
        ("7 of spades and hearts, 8 and 9 of clubs", "7S 7H 8C 9C"),
        ("7♠♥♦ 8♣", "7S 7H 7D 8C"),
        ("4S ♥5 6D", "4S 5H 6D"),
        ("2S-5S-9S", "2S 5S 9S"),
    ],
)
def test_cards_are_read_as_people_say_them(typed, clean):
    assert parse_cards(typed) == tuple(clean.split())


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        *((typed, "every card from 4 to 7") for typed in ("4-7 of spades", "4♠–7♠", "4…7 of spades", "♠4-7")),
        ("2 4-7 of spades", "every card from 4 to 7"),
        ("4 to 7 of spades", "looks like a range"),
        ("4S through 7S", "looks like a range"),
        *((typed, "which suits") for typed in ("2 kings", "kings", "two aces", "three sixes", "3 7's")),
        *((typed, "no suit of its own") for typed in ("three 7s", "2 Ks", "AS 10 QD", "♠3 4 5 6♥")),
        *(
            (typed, "an ace or just a word")
            for typed in ("a 4 of spades", "A 4 5 6 of spades", "a K of clubs")
        ),
        ("a king queen of spades", "an ace or just a word"),
        ("4 5 of spades and hearts", "which suit goes with which card"),
        *((typed, "isn't a card") for typed in ("JK 4D", "JK of spades", "23S", "4 5 6", "ash", "the")),
        *((typed, "isn't a card") for typed in ("2 of 3 spades", "7s of hearts", "4 of spades 5 6")),
    ],
)
def test_ambiguous_cards_are_refused_with_the_reason(typed, message):
    with pytest.raises(Refusal, match=message) as refusal:
        parse_cards(typed)
    assert refusal.value.code == "bad_card"


def test_the_whole_deck_can_be_spelled_out_but_longer_text_is_refused_unparsed():
    assert parse_cards(", and ".join(f"the {spell_card(card)}" for card in DECK)) == DECK
    for ranks in (1000, 500_000):
        with pytest.raises(Refusal, match="too long to be a list"):
            parse_cards("a " * ranks + "of spades")
