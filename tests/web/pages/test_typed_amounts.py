import pytest

from referee.rules.messages.amounts import format_in_unit
from referee.rules.model.currencies import CURRENCIES
from referee.rules.refusals import Invalid
from referee.web.pages.typed_amounts import as_typed, parse_amount


def read(text, code="USD", unit="cents"):
    return parse_amount("amount", text, unit, CURRENCIES[code])


@pytest.mark.parametrize(
    ("cents", "spellings"),
    [
        (25, ["25c", "25¢", "25 cents", "25 C", ".25", ",25", "0.25", "0,25", "$.25", " + 0.25 "]),
        (100, ["$1", "1", "1.", "1$", "1 dollar", "USD 1", "$1.00", "100¢"]),
        (150, ["1.5", "$ 1.50", "1,50"]),
        (-150, ["$-1.50", "-$1.50", "\N{MINUS SIGN}$1.50", "- 1.5", "-150c"]),
        (2500, ["$25", "25.00", "25 dollars"]),
        (125_000, ["1250", "$1,250.00", "1.250,00", "1 250"]),
        (0, ["0", "-0", "$0"]),
    ],
)
def test_an_amount_is_read_as_people_type_it(cents, spellings):
    assert {text: read(text) for text in spellings} == dict.fromkeys(spellings, cents)


def test_each_currency_has_its_own_spellings():
    assert [read("0,25 €", "EUR"), read("25 cents", "EUR"), read("25p", "GBP"), read("£.25", "GBP")] == [
        25
    ] * 4


@pytest.mark.parametrize("code", CURRENCIES)
def test_whatever_the_app_writes_it_reads_back(code):
    for cents in (0, 1, 25, -50, 100, 2500, -175, 123_456, 10**7):
        assert read(format_in_unit(cents, "cents", CURRENCIES[code], signed=True), code) == cents
        assert read(as_typed(cents, "cents"), code) == cents


@pytest.mark.parametrize(
    ("problem", "spellings"),
    [
        (r"Is that 25¢ or \$25\? Type 0.25 or 25.00", ["25", "+25", "25."]),
        ("Type -0.25 or -25.00", ["-25"]),
        ("isn't clear", ["1.250", "$1,250", "0.255"]),
        ("isn't in dollars", ["0,25 €", "£1", "25p", "5 euros", "¥100", "10 CHF"]),
        ("isn't an amount", ["", "free", "$", ".", "1 2", "1.2.3", "--1", "-$-1", "1e3", "50%", "2 for 1"]),
        ("isn't an amount", [".25c", "$25c", "1-2", "1/2", "9" * 20, "²", "3 chips"]),
    ],
)
def test_an_amount_that_could_be_misread_is_refused_with_the_reason(problem, spellings):
    for text in spellings:
        with pytest.raises(Invalid, match=problem):
            read(text)


def test_chips_are_whole_numbers():
    assert [read(text, unit="chips") for text in ("25", "-7", "3 chips", "1,250")] == [25, -7, 3, 1250]
    for text in ("1.5", "$3", "25c"):
        with pytest.raises(Invalid, match="isn't a whole number of chips"):
            read(text, unit="chips")
