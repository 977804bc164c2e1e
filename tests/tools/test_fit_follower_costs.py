from dataclasses import replace

from click.testing import CliRunner

from referee.assist.camera.inference.costs import DEFAULT_COSTS
from referee.assist.camera.observers.table_observer import TableObserver
from support.simulated_table import SimulatedTable
from support.table import seated
from tools.fit_follower_costs import LabeledHand, fit, main
from tools.video_generator.labels import MoveLabel


def test_a_cost_that_hides_a_true_drop_is_lowered_and_one_that_never_comes_up_is_kept():
    table, match = SimulatedTable().discards(1, "2D"), seated("Ana Ben", opening_wait=0).match
    cards, at, observer = ("AS", "2H", "4C", "6D", "9S"), table.now, TableObserver()
    for view in table.lays(0, " ".join(cards)).views:
        observer.update(view, match.rules, hand_is_over=False)
    moves = MoveLabel("drop", 0, (), at, 0), MoveLabel("reveal", 0, cards, at, 0)
    hand, prior = (
        LabeledHand(match, observer.logs[0].chronological(), moves),
        replace(DEFAULT_COSTS, drop=7.0),
    )
    fitted = fit([hand] * 3, prior)
    assert hand.loss(fitted) < hand.loss(prior)
    assert (fitted.drop < prior.drop, fitted.skipped_tap) == (True, prior.skipped_tap)


def test_a_folder_that_the_generator_did_not_make_is_refused(tmp_path):
    result = CliRunner().invoke(main, [str(tmp_path), str(tmp_path)])
    assert (result.exit_code, "Can't read the generated hands" in result.stderr) == (1, True)
