"""House rules and presets. The form, the API schema and the rules page are generated from `HouseRules`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from referee.rules.grammar import join_words, quoted
from referee.rules.model.cards import (
    JOKER,
    JOKER_COUNT,
    MAX_CARD_VALUE,
    MAX_JOKER_VALUE,
    MAX_NATURAL_TOTAL,
    MIN_CARD_VALUE,
    Card,
    Cards,
    build_deck,
    total,
)
from referee.rules.refusals import Invalid

PRESET_NAMES = {"pull-up": "Pull Up & Deal", "playmore": "Playmore", "classic": "Classic"}
DEFAULT_PRESET = "pull-up"


@dataclass(frozen=True)
class Setting:
    label: str
    meaning: str
    values: range | Mapping[Any, str]
    """The allowed integers, or a map from each choice to its label."""
    optional: bool = False
    many: bool = False
    is_published_variant: Callable[[Any], bool] = lambda value: False
    """Whether a published rule book offers this value as a variant, although no preset uses it."""
    applies: Callable[["HouseRules"], bool] = lambda rules: True
    """Whether the setting has any effect, given the others."""

    def allows(self, value: object) -> bool:
        if self.many:
            if not isinstance(value, tuple) or len(value) > len(self.values):
                return False
            return all(map(self._allows_one, value))
        return (self.optional and value is None) or self._allows_one(value)

    def _allows_one(self, value: object) -> bool:
        # True equals 1 and 5.0 equals 5, so the type is checked too.
        return type(value) is type(next(iter(self.values))) and value in self.values

    @property
    def allowed(self) -> str:
        if not isinstance(self.values, range):
            return join_words((str(value).lower() for value in self.values), "or")
        span = f"from {self.values[0]} to {self.values[-1]}"
        if self.many:
            return f"a list of whole numbers {span}"
        return f"a whole number {span}" + (", or null" if self.optional else "")


def _setting(default: object, *args: Any, **options: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(*args, **options)})


_POINTS_RANGE = range(1, 4)
_NO_OR_YES = {False: "No", True: "Yes"}


@dataclass(frozen=True, kw_only=True)
class HouseRules:
    """A complete set of rules. Start from a preset with `HouseRules.of("playmore", target=3)`."""

    # A stored match that lacks a setting loads its default, so the default must be the old behavior.
    preset: str = DEFAULT_PRESET
    target: int | None = _setting(
        5,
        "Wins to take the game",
        "A double counts as two. With no number, you play until you end the game.",
        range(1, 100),
        optional=True,
    )
    hand_size: int = _setting(
        5,
        "Cards dealt",
        "How many each player gets. Nine works for up to five players.",
        {5: "Five", 7: "Seven", 9: "Nine"},
    )
    opening_wait: int = _setting(
        2,
        "Turns before the first drop",
        "With 2, nobody can drop until their third turn.",
        range(10),
        is_published_variant=lambda turns: turns == 0,
    )
    hit_wait: Literal["stack", "once", "off"] = _setting(
        "stack",
        "Wait after a hit",
        "Whether you wait to drop after someone hits your spread.",
        {"stack": "Yes, for each hit", "once": "Yes, but hits don't add up", "off": "No wait"},
    )
    hit_turns: int = _setting(
        1,
        "Turns a hit costs",
        "How long the wait after a hit is.",
        range(1, 4),
        applies=lambda rules: rules.hit_wait != "off",
    )
    spread_wait: int = _setting(
        0, "Wait after spreading", "How many turns you wait to drop after you spread.", range(10)
    )
    final_turns: bool = _setting(
        False, "Last turn after a drop", "Everyone else gets one more turn.", _NO_OR_YES
    )
    drop_tie: Literal["caught", "dropper"] = _setting(
        "caught",
        "A tie with the dropper",
        "What happens when the dropper ties for lowest.",
        {"caught": "The dropper is caught", "dropper": "The dropper wins"},
    )
    tied_winners: Literal["share", "first", "redeal"] = _setting(
        "share",
        "Tied winners",
        "When players tie for a catch, or for lowest when the deck runs out.",
        {"share": "They each win", "first": "The first one to the left wins", "redeal": "Nobody scores"},
    )
    opening_totals: tuple[int, ...] = _setting(
        (49, 50),
        "Tonk on the deal",
        "Dealt totals that win right away. Usually not played with 7 or 9 cards.",
        range(1, MAX_NATURAL_TOTAL + 1),
        many=True,
        is_published_variant=lambda totals: not totals,
    )
    opening_tie: Literal["first", "redeal"] = _setting(
        "first",
        "Two tonks on the deal",
        "When more than one player calls tonk.",
        {"first": "The first in turn order wins", "redeal": "Deal again"},
    )
    opening_points: int = _setting(
        2, "Wins for a tonk on the deal", "2 means it counts double.", _POINTS_RANGE
    )
    tonk_out_points: int = _setting(
        2,
        "Wins for tonking out",
        "For going out with no discard.",
        _POINTS_RANGE,
        is_published_variant=lambda points: points == 1,
    )
    catch_points: int = _setting(1, "Wins for a catch", "For catching the dropper.", _POINTS_RANGE)
    ace_high: bool = _setting(
        False, "Aces high or low", "Q-K-A is a run too. The ace still counts 1.", _NO_OR_YES
    )
    turn_seconds: int | None = _setting(
        None,
        "Turn timer",
        "Seconds for each turn. Pull Up & Deal suggests 15.",
        range(5, 601),
        optional=True,
        is_published_variant=lambda seconds: True,
    )
    stake: int | None = _setting(
        None,
        "Stake",
        "What each player pays the winner of a hand, in chips or cents.",
        range(1, 10_001),
        optional=True,
        is_published_variant=lambda stake: True,
    )
    stake_unit: Literal["chips", "cents"] = _setting(
        "chips",
        "Playing for",
        "Whether amounts show as 175 or as $1.75.",
        {"chips": "Chips", "cents": "Money"},
        is_published_variant=lambda unit: True,
    )
    catch_pays: Literal["plain", "each_lower", "double", "covers"] = _setting(
        "plain",
        "A caught dropper pays",
        "When you play for money or chips.",
        {
            "plain": "Same as everyone else",
            "each_lower": "Double to anyone tied or lower",
            "double": "Double to the winner",
            "covers": "Everybody's share",
        },
    )
    deck: int = _setting(
        52,
        "The deck",
        "With 40 cards there are no 8s, 9s or 10s, and a run goes 6-7-J.",
        {52: "52 cards", 40: "40 cards"},
    )
    wild_deuces: bool = _setting(
        False, "Wild deuces", "A 2 can be any card in a spread. In your hand it counts 2.", _NO_OR_YES
    )
    jokers: bool = _setting(
        False, "Jokers", "Two jokers go in the deck. Each can be any card in a spread.", _NO_OR_YES
    )
    joker_value: int = _setting(
        0,
        "What a joker counts",
        "In your hand, and for a tonk on the deal.",
        range(MAX_JOKER_VALUE + 1),
        applies=lambda rules: rules.jokers,
    )
    drop_limit: int | None = _setting(
        None,
        "Drop limit",
        "Drop with more than this, and the lowest other hand catches you.",
        range(1, MAX_NATURAL_TOTAL + 1),
        optional=True,
    )
    empty_stock: Literal["lowest", "redeal"] = _setting(
        "lowest",
        "When the deck runs out",
        "If someone has already dropped, the drop counts either way.",
        {"lowest": "The lowest hand wins", "redeal": "Deal again"},
    )
    next_dealer: Literal["left", "winner"] = _setting(
        "left",
        "Who deals next",
        "After a tie or a redeal, the deal always passes left.",
        {"left": "The player on the left", "winner": "The winner"},
    )

    def __post_init__(self) -> None:
        # msgspec leaves a default on the class when it decodes, and encodes only what the instance holds.
        for name in self.__dataclass_fields__:
            object.__setattr__(self, name, getattr(self, name))
        if not isinstance(self.preset, str) or self.preset not in PRESET_NAMES:
            raise Invalid(
                "rules.preset", f"must be {join_words(PRESET_NAMES, 'or')}, not {quoted(self.preset)}."
            )
        for name, setting in SETTINGS.items():
            if not setting.allows(value := getattr(self, name)):
                raise Invalid(f"rules.{name}", f"must be {setting.allowed}, not {quoted(value)}.")

    @classmethod
    def of(cls, preset: str = DEFAULT_PRESET, **settings: Any) -> "HouseRules":
        """Returns a preset with the given settings overridden."""
        if unknown := settings.keys() - SETTINGS.keys():
            raise Invalid("rules", f"there is no setting {quoted(min(unknown))}.")
        if settings.get("hand_size") in (7, 9):
            settings.setdefault("opening_totals", ())
        chosen = (_PRESET_OVERRIDES.get(preset, {}) if isinstance(preset, str) else {}) | settings
        if isinstance(chosen.get("opening_totals"), list):
            chosen["opening_totals"] = tuple(chosen["opening_totals"])
        return cls(preset=preset, **chosen)

    @property
    def cards(self) -> Cards:
        """Every card in the deck, jokers included."""
        return build_deck(self.deck, self.jokers)

    def value_of(self, card: Card) -> int:
        return self.joker_value if card == JOKER else card.value

    def total(self, cards: Iterable[Card]) -> int:
        return total(cards, self.joker_value)

    def total_range(self, count: int, max_jokers: int = JOKER_COUNT) -> range:
        """Returns the lowest through the highest total of that many unknown cards."""
        jokers = min(count, max_jokers) if self.jokers else 0
        lowest = (count - jokers) * MIN_CARD_VALUE + jokers * min(self.joker_value, MIN_CARD_VALUE)
        highest = (count - jokers) * MAX_CARD_VALUE + jokers * max(self.joker_value, MAX_CARD_VALUE)
        return range(lowest, highest + 1)

    @property
    def allowed_totals(self) -> range:
        """The totals that may be entered for a hand of any size."""
        return range(self.total_range(1).start, self.total_range(MAX_HELD_CARDS - 1).stop)


SETTINGS: dict[str, Setting] = {f.name: f.metadata["setting"] for f in fields(HouseRules) if f.metadata}
MAX_HELD_CARDS: int = max(SETTINGS["hand_size"].values) + 1
"""The largest hand, just after a draw."""

_PRESET_OVERRIDES: dict[str, dict[str, Any]] = {
    "playmore": {
        "opening_wait": 0,
        "hit_wait": "off",
        "final_turns": True,
        "drop_tie": "dropper",
        "opening_tie": "redeal",
        "opening_points": 1,
    },
    "classic": {
        "target": None,
        "stake": 1,
        "catch_pays": "each_lower",
        "opening_wait": 0,
        "hit_wait": "off",
        "opening_tie": "redeal",
    },
}
PRESETS = {preset: HouseRules.of(preset) for preset in PRESET_NAMES}
DEFAULT_RULES = PRESETS[DEFAULT_PRESET]


def is_house_rule(rules: HouseRules, name: str) -> bool:
    """Returns whether the setting's value is found in no published rule book."""
    value = getattr(rules, name)
    if name == "joker_value":
        return rules.jokers
    if name == "tied_winners" or (name, value) == ("drop_tie", "dropper"):
        return True  # A preset needs a value, but the rule books do not give one.
    in_a_preset = any(value == getattr(preset, name) for preset in PRESETS.values())
    return not in_a_preset and not SETTINGS[name].is_published_variant(value)


def preset_overrides(rules: HouseRules) -> dict[str, Any]:
    """Returns a minimal set of overrides from which `HouseRules.of` rebuilds these rules."""
    chosen = {name: getattr(rules, name) for name in SETTINGS}
    for name in SETTINGS:
        others = {each: value for each, value in chosen.items() if each != name}
        if HouseRules.of(rules.preset, **others) == rules:
            chosen = others
    return chosen
