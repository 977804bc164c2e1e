"""The scorer catches each kind of error that a follower can make."""

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from referee.assist.camera.follower_output import TableQuestion
from tools.video_generator.__main__ import main
from tools.video_generator.labels import CardLabel, FoulLabel, HandLabel, MoveLabel, VideoLabel, add_labels
from tools.video_generator.scoring.comparison import compare
from tools.video_generator.scoring.family import Family
from tools.video_generator.scoring.figures import format_table, missed_limits
from tools.video_generator.scoring.follow_runner import FollowError, follow
from tools.video_generator.scoring.lines import Line

MOVES = (
    MoveLabel("spread", 0, ("4S", "5S", "6S"), 5, 0),
    MoveLabel("discard", 0, ("KH",), 8, 0),
    MoveLabel("hit", 1, ("7S",), 12, 0, owner=0),
    MoveLabel("hit", 1, ("3S",), 14, 0, owner=0),
    MoveLabel("discard", 1, ("QD",), 16, 0),
    MoveLabel("discard", 0, ("JC",), 26, 0),
    MoveLabel("discard", 1, ("10C",), 30, 0),
    MoveLabel("discard", 0, ("9D",), 34, 0),
    MoveLabel("drop", 1, (), 38, 0),
    MoveLabel("reveal", 1, ("AC", "2D", "2H"), 38, 0),
    MoveLabel("reveal", 0, ("8C", "3D"), 41, 0),
)
HAND = HandLabel(
    dealer=1,
    upcard="KD",
    started_at=0,
    ending="drop",
    winners=(1,),
    waits=(1, 0),
    fouls=(FoulLabel("bad_hit", 0, ("8C",), 20, 23),),
    cards=(
        CardLabel("8S", "held", 1, 45, 0),
        CardLabel("AC", "held", 1, 37, 1),
        CardLabel("AC", "shown", 38, 45, 1, (0, 200)),
    ),
)
VIDEO = VideoLabel("hand.mp4", 2, "pull-up", {}, "tripod", (), 45, MOVES, (HAND,), (), (), (), (63, 89))
CALL = Line("foul", 21, message="You can't hit Ana's 3♠ 4♠ 5♠ 6♠ 7♠ with 8♣. Only 2♠ or 8♠ fits.")
RESULT = Line("result", 43, winners=(1,), waits=(1, 0))
QUESTION, WARNING = Line("question", 9, message="Who?"), Line("warning", 9, message="Out of focus.")


def printed(moves=MOVES, late=0.5, result=RESULT):
    return [*(Line(move.type, move.at + late, move.player, move.cards, move.owner) for move in moves), result]


def changed(number, **changes):
    return printed([replace(move, **changes) if at == number else move for at, move in enumerate(MOVES)])


def test_a_perfect_follower_has_no_problems_and_meets_every_limit():
    [score] = compare(VIDEO, [*printed(), CALL])
    assert (score.exact, score.problems(), set(score.delays), missed_limits([score])) == (True, [], {0.5}, [])


def test_cards_of_one_turn_and_shown_hands_may_come_in_any_order():
    order = (0, 1, 3, 2, 4, 5, 6, 7, 8, 10, 9)
    assert compare(VIDEO, printed([MOVES[number] for number in order]))[0].exact


@pytest.mark.parametrize(
    ("lines", "problem", "matters"),
    [
        (changed(1, cards=("KS",)), "extra 0 KS discarded", False),
        (changed(1, cards=()), "missed 0 KH discarded", False),
        (changed(5, player=1), "extra 1 JC discarded", True),
        (changed(2, owner=1), "extra 1 7S laid on 1", True),
        (changed(10, cards=("8C", "3H")), "missed 0 3D shown", True),
        (printed(MOVES[:5] + MOVES[7:]), "missed 1 10C discarded", True),
        (printed(result=replace(RESULT, waits=(0, 0))), "waits (0, 0), not (1, 0)", True),
        (printed(result=replace(RESULT, winners=(0,))), "winners (0,), not (1,)", True),
        ([*printed(), RESULT], "winners None, not (1,)", True),
        ([], "waits None, not (1, 0)", True),
    ],
)
def test_an_error_that_matters_is_silent_unless_there_is_a_question_or_a_warning(lines, problem, matters):
    scores = [compare(VIDEO, [*lines, notice])[0] for notice in (CALL, QUESTION, WARNING)]
    assert problem in scores[0].problems()
    assert [score.silently_wrong for score in scores] == [matters, False, False]


@pytest.mark.parametrize(
    ("lines", "limits"),
    [
        (printed(), ["fouls are called"]),
        ([*printed(), replace(CALL, at=28)], ["fouls are called", "is false"]),
        ([*printed(), CALL, QUESTION], []),
        ([*printed(), CALL, QUESTION, QUESTION], ["at most one question"]),
        ([*printed(), CALL, WARNING], ["gets no warning"]),
        ([*printed(), CALL, Line("question", 40, message="Was it 8♠?")], ["held card"]),
        ([*printed(), CALL, Line("question", 40, message="The eight of spades?")], ["held card"]),
        ([*printed(), CALL, Line("question", 30, message="Was it AC?")], ["held card"]),
        ([*printed(), CALL, Line("question", 39, message="Was it AC?")], []),
        ([*changed(1, cards=("8S",)), CALL], ["held card"]),
        ([*printed(late=1.1), CALL], ["median delay"]),
        ([*printed(result=replace(RESULT, waits=(0, 0))), CALL], ["silently", "every wait right"]),
    ],
)
def test_each_limit_can_be_missed(lines, limits):
    missed = missed_limits(compare(VIDEO, lines))
    assert all(words in limit for words, limit in zip(limits, missed, strict=True))


@pytest.mark.parametrize(
    "video", [replace(VIDEO, placement="laptop"), replace(VIDEO, scenarios=("late-start",))]
)
def test_a_laptop_or_a_late_start_may_warn_and_have_wrong_waits_but_not_silently(video):
    wrong = [*printed(result=replace(RESULT, waits=(0, 0))), CALL]
    assert missed_limits(compare(video, [*wrong, WARNING, QUESTION])) == []
    assert missed_limits(compare(video, wrong)) == ["No hand is silently wrong"]


def test_the_table_has_a_row_for_each_placement_and_one_for_late_starts():
    late = replace(VIDEO, scenarios=("late-start",))
    scores = [*compare(VIDEO, [*printed(), CALL]), *compare(late, [QUESTION])]
    assert format_table(scores).splitlines()[2:] == [
        "| `tripod` | 1 of 1 | 1 of 1 | 1 of 1 | 0 | 0 | 0.00 | 1 of 1 | 0 | 0.5 s |",
        "| late starts | 0 of 1 | 0 of 1 | 0 of 1 | 0 | 0 | 1.00 | 0 of 1 | 0 | inf s |",
        "| all but `laptop` and late starts | 1 of 1 | 1 of 1 | 1 of 1 | 0 | 0 | 0.00 | 1 of 1 | 0 | 0.5 s |",
        "| all | 1 of 2 | 1 of 2 | 1 of 2 | 0 | 0 | 0.50 | 1 of 2 | 0 | 0.5 s |",
    ]


def test_one_call_does_not_count_for_two_fouls():
    fouls = (*HAND.fouls, FoulLabel("bad_hit", 0, ("3D",), 21.5, 24))
    assert compare(replace(VIDEO, hands=(replace(HAND, fouls=fouls),)), [CALL])[0].uncalled == fouls[1:]


def test_each_hand_is_scored_alone_and_keeps_a_result_that_comes_after_the_next_deal():
    second = [replace(move, at=move.at + 50, hand=1) for move in MOVES]
    video = replace(VIDEO, moves=(*MOVES, *second), hands=(HAND, replace(HAND, started_at=50)))
    lines = [
        *printed(MOVES[:4], result=replace(RESULT, at=52)),
        *printed(second, result=replace(RESULT, at=93)),
    ]
    assert [(score.exact, score.waits_right) for score in compare(video, lines)] == [
        (False, True),
        (True, True),
    ]


def test_a_folder_with_no_labels_or_no_such_video_is_refused(tmp_path):
    unlabeled = CliRunner().invoke(main, ["score", str(tmp_path)])
    add_labels(tmp_path, [VIDEO])
    unmatched = CliRunner().invoke(main, ["score", str(tmp_path), "--only", "books"])
    assert (unlabeled.exit_code, "has no labels" in unlabeled.output) == (1, True)
    assert (unmatched.exit_code, "has no videos" in unmatched.output) == (1, True)


def test_a_failure_of_follow_is_reported_and_leaves_no_recording(tmp_path):
    with pytest.raises(FollowError, match=r"failed on hand\.mp4"):
        follow(tmp_path, VIDEO, tmp_path)
    assert list(tmp_path.glob("hand.*")) == []


def test_of_the_moves_before_a_late_start_was_caught_up_only_the_spreads_and_their_owners_count():
    def lines(owner):
        spread = Line("spread", 18, owner, ("4S", "5S", "6S"))
        hits = [Line("hit", 18, owner, (card,), owner) for card in ("3S", "7S")]
        caught_up = [spread, *hits, Line("discard", 18, owner, ()), Line("correct", 18)]
        return [*caught_up, *printed(MOVES[5:]), Line("answer", 17)]

    assert [compare(VIDEO, lines(owner))[0].exact for owner in (0, 1)] == [True, False]


@pytest.mark.parametrize(
    ("text", "at", "player"),
    [
        ("This hand started before the camera did. Whose turn is it now?", 6, 1),
        ("This hand started before the camera did. Whose turn is it now?", 14, 0),
        ("Whose spread is 4♠ 5♠ 6♠?", 20, 0),
        ("Who hit 7♠?", 25, 1),
        ("Who put the next-to-last card on the pile?", 25, 1),
    ],
)
def test_the_family_answers_truthfully_three_seconds_after_it_is_asked(text, at, player):
    family, question = Family(VIDEO), TableQuestion(1, text, ("Player 1", "Player 2"), players=(0, 1))
    assert [family.choose_answer(question, at + seconds) for seconds in (0, 3)] == [None, player]
