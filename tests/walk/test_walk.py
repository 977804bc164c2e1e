"""A short random walk. `python -m tests.walk` runs longer ones."""

from . import scenarios

SEED = 1
RANDOM_ACTIONS = 60


def test_every_scenario_and_a_short_random_walk_violate_no_invariant(with_walker):
    def walk(walker):
        walker.picker.avoid("Learn|How to play")  # Practice deals at random, so the path would not repeat.
        walker.start_match()
        for scenario in scenarios.WEIGHTS:
            walker.run(scenario)
        walker.walk(walker.report.actions + RANDOM_ACTIONS)

    report = with_walker(walk, SEED, keep_going=True)
    assert [str(violation) for violation in report.violations] == []
    assert report.coverage["changes compared"]["a hand"], str(report)
