"""A short lesson on how to play Tonk, under one family's house rules."""

from dataclasses import dataclass

from referee.rules.grammar import format_ranges, pluralize, spell_ordinal
from referee.rules.model.cards import Cards, parse_cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.spreads import name_wild_cards

# No example has an 8, a 9 or a 10, which a 40-card deck lacks, or a deuce, which may be wild.
_SAMPLE_HAND = parse_cards("AH 4C 7D JS KH 3S 5D 6H QC")


@dataclass(frozen=True)
class Example:
    """Cards to show, with a caption. `added` is set apart from the rest, and `face_down` come first."""

    caption: str
    cards: Cards = ()
    added: Cards = ()
    face_down: int = 0


@dataclass(frozen=True)
class LessonStep:
    title: str
    examples: list[Example]
    sentences: list[str]


def build_lesson(rules: HouseRules) -> list[LessonStep]:
    return [step(rules) for step in (_counting, _turns, _spreads, _hits, _drops, _going_out)]


def _counting(rules: HouseRules) -> LessonStep:
    hand = tuple(sorted(_SAMPLE_HAND[: rules.hand_size], key=lambda card: card.rank))
    count = f"{' + '.join(str(card.value) for card in hand)} = {rules.total(hand)}"
    sentences = [
        f"Everyone gets {rules.hand_size} cards. You want the lowest count, or no cards at all.",
        "An ace counts 1, a face card counts 10, and the rest count their number.",
    ]
    if rules.jokers:
        sentences.append(f"There are two jokers, and each counts {rules.joker_value}.")
    return LessonStep("Get your count low", [Example(count, hand)], sentences)


def _turns(rules: HouseRules) -> LessonStep:
    examples = [Example("Deck", face_down=1), Example("Discard pile", parse_cards("3H"))]
    sentences = [
        "On your turn, take the top card of the deck or the discard pile.",
        "Then throw one away. A high card is usually best. Play goes to the left.",
    ]
    return LessonStep("Draw one, discard one", examples, sentences)


def _spreads(rules: HouseRules) -> LessonStep:
    examples = [
        Example("Same number", parse_cards("7S 7H 7C")),
        Example("In a row, one suit", parse_cards("4D 5D 6D")),
    ]
    sentences = [
        "After you draw, lay down three or more cards that go together. They no longer count against you."
    ]
    if rules.jokers:
        examples[1] = Example("In a row, one suit", parse_cards("4D JK 6D", jokers=True))
    if wild := name_wild_cards(rules.cards, rules):
        sentences.append(
            f"A {' or a '.join(wild)} can stand in for any card, but a spread needs two real ones."
        )
    if rules.deck == 40:
        sentences.append("There are no 8s, 9s or 10s, so a jack follows a 7.")
    return LessonStep("Lay down a spread", examples, sentences)


def _hits(rules: HouseRules) -> LessonStep:
    example = Example("The 7 fits on the end", parse_cards("4D 5D 6D"), parse_cards("7D"))
    sentences = [
        "Got a card that fits a spread on the table? Add it. That's a hit, and it works on anyone's spread."
    ]
    if rules.hit_wait != "off":
        each = " for each hit" if rules.hit_wait == "stack" else ""
        turns = f"{rules.hit_turns} turns" if rules.hit_turns > 1 else "a turn"
        sentences.append(f"Hit someone else, and they have to wait {turns}{each} before they can drop.")
    return LessonStep("Hit a spread", [example], sentences)


def _drops(rules: HouseRules) -> LessonStep:
    examples = [
        Example("Drops with 4", parse_cards("AC 3H")),
        Example("Has 17, and loses", parse_cards("7S QD")),
    ]
    when = (
        f" You can't until your {spell_ordinal(rules.opening_wait + 1)} turn." if rules.opening_wait else ""
    )
    then = "The others get one last turn, and everyone shows." if rules.final_turns else "Everyone shows."
    beaten = "ties or beats you" if rules.drop_tie == "caught" else "is lower"
    sentences = [
        f"Think you're lowest? Drop instead of drawing.{when}",
        f"{then} If anyone {beaten}, you're caught, and the lowest of them wins.",
    ]
    if rules.drop_limit:
        sentences.append(f"Drop with more than {rules.drop_limit} and you're caught too.")
    return LessonStep("Drop when you're low", examples, sentences)


def _going_out(rules: HouseRules) -> LessonStep:
    example = Example("Every card on the table", parse_cards("JS JH JC"), parse_cards("3S 4S 5S"))
    worth = f", and it's worth {pluralize(rules.tonk_out_points, 'win')}" if rules.tonk_out_points > 1 else ""
    sentences = [
        f"Get rid of every card and you win the hand. Do it with no discard and that's a tonk{worth}."
    ]
    if rules.opening_totals:
        sentences.append(f"Dealt {format_ranges(rules.opening_totals)}? Call tonk right away, and you win.")
    if rules.target:
        sentences.append(f"The first to {pluralize(rules.target, 'win')} takes the game.")
    return LessonStep("Tonk!", [example], sentences)
