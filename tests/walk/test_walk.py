"""The short walk. `python -m tests.walk` takes longer ones."""

SEED = 1
ACTIONS = 160


def test_a_random_walk_breaks_no_invariant(with_walker):
    report = with_walker(lambda walker: walker.walk(ACTIONS), SEED)
    assert [str(fault) for fault in report.faults] == []
    assert report.covered["moves logged"], str(report)
    assert report.covered["checks"]["double tap"], str(report)
    assert any(check.startswith("kept after") for check in report.covered["checks"]), str(report)
