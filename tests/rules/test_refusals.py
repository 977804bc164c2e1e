from referee import errors
from referee.rules import refusals
from referee.rules.model.moves import RewriteHand
from support.table import play


def test_details_are_a_plain_dict_that_locates_the_refused_move():
    details = play().refuses("Ana discards", "Ben drops").details
    assert type(details) is dict
    assert details == {"move": 1, "player": 1, "wait": 2}


def test_a_refusal_inside_a_rewrite_gives_both_indexes():
    rewrite = RewriteHand(play().moves("deal", "Ana discards", "Ana discards"))
    assert play().refuses(rewrite).details == {"move": 0, "rewritten_move": 2, "player": 0}


def test_every_kind_of_refusal_has_its_own_title():
    kinds = [
        kind for module in (refusals, errors) for kind in vars(module).values() if isinstance(kind, type)
    ]
    titles = [kind.title for kind in {*kinds} if issubclass(kind, refusals.Refusal)]
    assert len(set(titles)) == len(titles) > 30
