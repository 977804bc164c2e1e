"""A short random walk. `python -m tests.walk` runs longer ones."""

SEED = 1
MIN_ACTIONS = 160
MAX_ACTIONS = 800


def has_run_main_checks(report):
    coverage = report.coverage
    return all(
        [
            coverage["moves logged"],
            coverage["tap outcomes"]["stored"],
            coverage["checks"]["double tap"],
            coverage["input kept after"],
        ]
    )


def test_a_random_walk_violates_no_invariant(with_walker):
    def walk(walker):
        # Timing can change a seed's path, so the walk continues until each main check has run.
        for actions in range(MIN_ACTIONS, MAX_ACTIONS + 1, 40):
            if walker.walk(actions).violations or has_run_main_checks(walker.report):
                return

    report = with_walker(walk, SEED)
    assert [str(violation) for violation in report.violations] == []
    assert has_run_main_checks(report), str(report)
