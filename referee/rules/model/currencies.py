"""The currencies that a family can show its money in. Amounts are whole cents, so each has 100."""

from msgspec import Struct


class Currency(Struct, frozen=True):
    code: str
    """From ISO 4217. It is what is stored."""
    name: str
    symbol: str
    cent_symbol: str = ""
    """Follows an amount below one, as in `50¢`. Without it, that amount is written as a decimal."""
    cent_names: tuple[str, ...] = ("c", "¢", "ct", "cent", "cents")
    """What a user may type after a number of cents."""


DOLLARS = Currency("USD", "dollars", "$", "¢")
CURRENCIES = {
    currency.code: currency
    for currency in (
        DOLLARS,
        Currency("EUR", "euros", "€"),
        Currency("GBP", "pounds", "£", "p", ("p", "penny", "pence")),
        Currency("INR", "rupees", "₹", cent_names=("p", "paisa", "paise")),
        Currency("NGN", "naira", "₦", cent_names=("kobo",)),
        Currency("ZAR", "rand", "R"),
    )
}
