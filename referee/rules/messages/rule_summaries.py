"""Describes a set of house rules for users."""

from itertools import accumulate

from referee.rules.grammar import format_ranges, pluralize, spell_ordinal
from referee.rules.messages.amounts import format_amount
from referee.rules.model.currencies import DOLLARS, Currency
from referee.rules.model.house_rules import DEFAULT_RULES, SETTINGS, HouseRules, is_house_rule

MAX_BRIEF_LENGTH = 93
"""In characters. It fits the default rules and what a caught dropper pays."""
_CATCH_PAYS_DESCRIPTIONS = {
    "plain": "A caught dropper pays the same as everyone else",
    "each_lower": "A caught dropper pays double to everyone who's tied or lower",
    "double": "A caught dropper pays the winner double",
    "covers": "A caught dropper pays for everyone",
}


def summarize_rules(rules: HouseRules, currency: Currency = DOLLARS) -> list[str]:
    """Summarizes the rules in a few lines, to be read aloud before the first deal."""

    def say(sentence: str, *settings: str) -> str:
        """Ends the sentence, and marks it if any of the settings that it states is a house rule."""
        return sentence + (" (house rule)." if any(is_house_rule(rules, name) for name in settings) else ".")

    def worth(name: str) -> str:
        return pluralize(getattr(rules, name), "win")

    goal = say(f"First to {worth('target')}", "target") if rules.target else "Play until you stop."
    aces = say(f"Aces are {'high or low' if rules.ace_high else 'low'} in a run", "ace_high")
    since = f", from your {spell_ordinal(rules.opening_wait + 1)} turn on" if rules.opening_wait else ""
    tie = say(f"A tie goes {'against' if rules.drop_tie == 'caught' else 'to'} the dropper", "drop_tie")
    stake = rules.stake and format_amount(rules.stake, rules, currency)
    # A line that does not apply evaluates to a falsy value, and is dropped below.
    lines = [
        f"{goal} {say(f'{rules.hand_size} cards each', 'hand_size')}",
        stake and f"Everyone pays the winner {stake}, and twice that when a hand counts double.",
        stake and say(_CATCH_PAYS_DESCRIPTIONS[rules.catch_pays], "catch_pays"),
        rules.deck == 40 and say("Take out the 8s, 9s and 10s, so a run goes 6-7-J", "deck"),
        rules.wild_deuces and say("Deuces are wild, but a spread needs two natural cards", "wild_deuces"),
        rules.jokers and say("Add two jokers. They're wild, but a spread needs two natural cards", "jokers"),
        rules.jokers and f"A joker counts {rules.joker_value}.",
        f"Aces count 1 and face cards count 10. {aces}",
        say(f"You can drop at the start of your turn{since}", "opening_wait")
        + (" Then everyone else gets one more turn." if rules.final_turns else ""),
        say("A hit on your spread doesn't make you wait", "hit_wait")
        if rules.hit_wait == "off"
        else say(_describe_hit_wait(rules), "hit_wait", "hit_turns"),
        rules.spread_wait
        and say(f"After you spread, wait {pluralize(rules.spread_wait, 'turn')} to drop", "spread_wait"),
        f"The lowest hand wins. {tie} {say('A catch is worth ' + worth('catch_points'), 'catch_points')}",
        rules.drop_limit and say(f"Drop with more than {rules.drop_limit} and you're caught", "drop_limit"),
        rules.empty_stock == "redeal" and say("If the deck runs out, deal again", "empty_stock"),
        rules.next_dealer == "winner" and say("The winner deals next", "next_dealer"),
        say(f"Going out with no discard is a tonk, worth {worth('tonk_out_points')}", "tonk_out_points"),
        say(
            f"If you're dealt {format_ranges(rules.opening_totals)}, call tonk right away for "
            + worth("opening_points"),
            "opening_totals",
            "opening_points",
        )
        if rules.opening_totals
        else "There's no tonk on the deal.",
        rules.turn_seconds and f"You get {rules.turn_seconds} seconds a turn.",
    ]
    return [line for line in lines if isinstance(line, str)]


def describe_rules_briefly(rules: HouseRules) -> str:
    """Returns one line on how the rules play. The most noticeable rules come first, as many as fit."""
    turns = f"{rules.hit_turns} turns" if rules.hit_turns > 1 else "a turn"
    sentences = [
        rules.jokers and f"Jokers {'and deuces ' if rules.wild_deuces else ''}are wild.",
        rules.wild_deuces and not rules.jokers and "Deuces are wild.",
        rules.deck == 40 and "No 8s, 9s or 10s.",
        rules.hand_size != DEFAULT_RULES.hand_size and f"{rules.hand_size} cards each.",
        _describe_first_drop(rules),
        {"stack": f"Get hit, wait {turns}.", "once": f"Getting hit costs {turns}."}.get(rules.hit_wait),
        rules.final_turns and "The others get a last turn.",
        "Dropper loses ties." if rules.drop_tie == "caught" else "Dropper wins ties.",
        rules.stake and rules.catch_pays in ("each_lower", "double") and "A caught dropper pays double.",
        rules.stake and rules.catch_pays == "covers" and "A caught dropper pays for everyone.",
        rules.spread_wait and f"Wait {pluralize(rules.spread_wait, 'turn')} after you spread.",
        rules.ace_high and "Aces are high or low.",
        rules.jokers and f"A joker counts {rules.joker_value}.",
    ]
    lines = accumulate((each for each in sentences if isinstance(each, str)), "{} {}".format)
    return [line for line in lines if len(line) <= MAX_BRIEF_LENGTH][-1]


def _describe_hit_wait(rules: HouseRules) -> str:
    turns = pluralize(rules.hit_turns, "turn")
    if rules.hit_wait == "once":
        return f"If your spread is hit, wait {turns} to drop, however many hits there are"
    return f"Each hit on your spread makes you wait another {turns.removeprefix('1 ')} to drop"


def _describe_first_drop(rules: HouseRules) -> str:
    limit = f"{rules.drop_limit} or less" if rules.drop_limit else ""
    if rules.opening_wait:
        return f"No drop until turn {rules.opening_wait + 1}{limit and f', and only with {limit}'}."
    return f"Drop with {limit}." if limit else "Drop on any turn."


def describe_setting(rules: HouseRules, name: str) -> str:
    value, setting = getattr(rules, name), SETTINGS[name]
    if not isinstance(setting.values, range):
        return setting.values[value]
    return (format_ranges(value) if setting.many else "" if value is None else str(value)) or "Off"
