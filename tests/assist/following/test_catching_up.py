import pytest

from card_vision import Group, Reading, SeenCard
from referee.assist.following.catching_up import catch_up, groups_in
from referee.rules.model.moves import Discard, Hit, LaySpread
from referee.rules.play.decide import decide
from referee.rules.refusals import Invalid, WrongPhase
from support.dealt import HOUSES, Dealt, table_of
from support.scenery import Faults
from support.table import play, seated

THREE = "Ana Ben Cy"
A_ROUND = ("Ana spreads 4S 5S 6S", "Ana discards", "Ben discards", "Cy discards")


def photo(*groups, doubtful=None):
    doubtful = doubtful or {}
    cards = [card for group in groups for card in group.split()]
    seen = [SeenCard(card, 1.0, doubtful.get(card, ()), ((0.5, 0.5),), card in doubtful) for card in cards]
    return Reading(
        True, None, tuple(seen), tuple(Group(tuple(each.split()), (0, 0, 1, 1)) for each in groups)
    )


def caught_up(table, reading, *answers):
    """The table after the photo, and what was asked on the way."""
    groups, chosen, asked = groups_in(reading, table.match), [], []
    for answer in answers:
        question = catch_up(table.match, groups, chosen).question
        asked.append(question.text)
        chosen.append(question.answers.index(answer))
    done = catch_up(table.match, groups, chosen)
    assert done.question is None
    return table.then(*done.step), asked


def test_a_photo_with_nothing_new_enters_nothing():
    table = play(*A_ROUND, players=THREE)
    done = catch_up(table.match, groups_in(photo("4S 5S 6S", "KD"), table.match))
    assert (done.question, done.step, done.problems) == (None, (), ())


def test_a_hit_asks_who_and_when_since_both_change_a_wait():
    table = play(*A_ROUND, *A_ROUND[1:], players=THREE, opening_wait=0)
    assert caught_up(table, photo("4S 5S 6S 7S"), "Ben", "The turn before that")[0].wait("Ana") == 0
    after, asked = caught_up(table, photo("4S 5S 6S 7S"), "Ben", "On their last turn")
    assert asked == ["Who hit 7♠?", "Ben hit 7♠. When?"]
    assert (after.wait("Ana"), after.seat("Ben").count, after.turn) == (1, 4, "Ana")


def test_a_hit_asks_nothing_where_no_wait_can_change():
    table = play(*A_ROUND, players=THREE, preset="playmore")
    after, _ = caught_up(table, photo("3S 4S 5S 6S"))
    assert after.hand.spreads[0].spread.cards == ("3S", "4S", "5S", "6S")


def test_a_new_spread_asks_only_whose_it_is():
    table = play(*A_ROUND, players=THREE, opening_wait=0)
    after, asked = caught_up(table, photo("4S 5S 6S", "9H 9C 9D"), "Cy")
    assert (asked, after.hand.spreads[1].owner, after.turn) == (["Who laid 9♥ 9♣ 9♦?"], 2, "Ana")


def test_a_hand_in_the_picture_is_left_out():
    table = play(*A_ROUND, players=THREE)
    assert groups_in(photo("9H 9C 9D KS 2C", "AS 3D"), table.match) == ()


def test_a_doubtful_card_takes_the_name_that_fits():
    table = play(*A_ROUND, players=THREE)
    reading = photo("4S 5S 6S 7C", doubtful={"7C": ("7H", "7S")})
    assert groups_in(reading, table.match) == (("4S", "5S", "6S", "7S"),)


def test_a_card_that_does_not_fit_is_named_and_not_entered():
    table = play(*A_ROUND, players=THREE)
    done = catch_up(table.match, groups_in(photo("4S 5S 6S 8S"), table.match))
    assert (done.step, done.problems) == ((), ("8♠ does not fit Ana's 4♠ 5♠ 6♠. Only 3♠ or 7♠ does.",))


def test_an_answer_that_was_not_offered_and_a_photo_with_no_hand_in_play_are_refused():
    table = play(*A_ROUND, players=THREE)
    with pytest.raises(Invalid, match="has no answer 7"):
        catch_up(table.match, groups_in(photo("9H 9C 9D"), table.match), [7])
    with pytest.raises(WrongPhase, match="Deal first"):
        groups_in(photo("9H 9C 9D"), seated().match)


def test_a_doubtful_card_is_never_one_that_the_deck_lacks():
    table = play(*A_ROUND, players=THREE, deck=40)
    reading = photo("9H 9C 6D", "QH QC QD", doubtful={"9H": ("6H",), "9C": ("6C",), "6D": ("9D",)})
    assert groups_in(reading, table.match) == (("6H", "6C", "6D"), ("QH", "QC", "QD"))


def test_a_spread_of_cards_that_the_deck_lacks_is_refused_aloud():
    table = play(*A_ROUND, players=THREE, deck=40)
    done = catch_up(table.match, groups_in(photo("9H 9C 9D"), table.match))
    assert (done.step, done.problems) == ((), ("9♥ is not in a 40-card deck.",))


def test_a_deuce_hits_the_spread_that_it_lies_on():
    table = play("Ana spreads 4S 5S 6S", "Ana discards", "Ben spreads 9H 9C 9D", wild_deuces=True)
    after, _ = caught_up(table, photo("4S 5S 6S", "9H 9C 9D 2H"), "Ben")
    assert [len(laid.spread.cards) for laid in after.hand.spreads] == [3, 4]


def outcomes(match, groups, name, answers=()):
    """The hand after each way of saying when this player played. `decide` raises if a step is illegal."""
    done = catch_up(match, groups, answers)
    if done.question is None:
        yield decide(match, done.step).match.hand
    for choice, answer in enumerate(done.question.answers if done.question else ()):
        if answer == name or done.question.text.endswith(("When?", "a hit?")):
            yield from outcomes(match, groups, name, (*answers, choice))


def waits_and_owners(hand):
    seats, _, spreads = table_of(hand)
    return [wait for _, wait in seats], spreads


@pytest.mark.parametrize("house", HOUSES)
@pytest.mark.parametrize("seed", range(2))
def test_after_any_turn_whose_plays_were_not_tapped_some_answers_give_the_true_table(seed, house):
    dealt = Dealt(seed, house, Faults())
    start, played = dealt.match, dealt.plays_a_hand().play.moves
    ends = [at for at, move in enumerate(played[:-1]) if isinstance(move, Discard)]
    for before, end in zip([0, *ends], ends, strict=False):
        true = decide(start, played[: end + 1]).match
        rest = [move for move in played[before + 1 : end + 1] if not isinstance(move, Hit | LaySpread)]
        if true.phase == "playing":
            tapped = decide(start, [*played[: before + 1], *rest]).match
            groups = groups_in(photo(*(" ".join(laid.spread.cards) for laid in true.hand.spreads)), tapped)
            possible = outcomes(tapped, groups, true.name(played[end].player))
            assert waits_and_owners(true.hand) in map(waits_and_owners, filter(None, possible))


def test_a_long_new_spread_asks_whether_it_was_hit():
    table = play("Ana discards", "Ben discards", opening_wait=0)
    after, asked = caught_up(table, photo("5S 5D 5H 5C"), "Yes: 5♣", "Ben", "Ana")
    assert asked[0] == "Was any of 5♠ 5♦ 5♥ 5♣ a hit?"
    assert (after.wait("Ben"), after.seat("Ben").count) == (1, 2)
    assert caught_up(table, photo("5S 5D 5H 5C"), "No, they were laid together", "Ben")[0].wait("Ben") == 0
