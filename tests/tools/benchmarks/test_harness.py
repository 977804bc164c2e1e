"""A benchmark fails when a result is over its limit, and compares timings fairly."""

import pytest

from tools.benchmarks.harness import Measurement, interleaved_medians, print_report


@pytest.mark.parametrize(("value", "status", "cell"), [(100, 0, "100 ms"), (101, 1, "101 ms OVER THE LIMIT")])
def test_a_report_fails_if_any_result_is_over_its_limit(capsys, value, status, cell):
    measurements = [Measurement("A tap", value, 100, " ms"), Measurement("A poll", 1, 100, " ms")]
    assert print_report(measurements) == status
    assert f"| A tap | {cell} | 100 ms |" in capsys.readouterr().out


def test_timers_take_turns_and_each_gets_its_own_median():
    times = iter([1, 10, 2, 20, 9, 90])
    assert interleaved_medians(3, [lambda: next(times), lambda: next(times)]) == [2, 20]
