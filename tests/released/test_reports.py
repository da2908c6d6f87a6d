"""`report --json` keeps its keys, types and numbers. Wording may change, and keys may be added."""

import json

import pytest

from tests.released.pins import HERE, SECOND, differences, run_command, without_wording

PINS = sorted((HERE / "reports").iterdir())
LATER_REPORTS = json.loads((SECOND / "reports.json").read_text("utf-8"))

# The release took these standard errors one Newton step short of the fit, which shows in the
# sixth decimal. These are the intervals at the fit itself, found with scipy.optimize.root.
CORRECTED_INTERVALS = {
    "hpc_jobs.csv": {"slope": [0.523794917, 0.783842347]},
    "midterms_2018.csv": {
        "slope": [1.433766161, 2.060577491],
        "intercept": [-0.252812146, 0.203911584],
    },
}
# The test now also weighs the log loss, which finds errors near 0 and 1, and that costs a little.
CORRECTED_P_VALUES = {"nfl_games.csv": 0.02}
# As CHANGELOG.md gives them.
OLD_READINGS = {"midterms_2018.csv": ["--cluster", ""], "gbsg.csv": ["--duration", ""]}


def allow_for_better_intervals(pinned, report):
    """Check the ends that have moved, and only as far as their reasons explain."""
    was, now = pinned["intervals"], report["intervals"]
    # A mean loss's upper end now allows for surprises that were due and did not come.
    for name in was.keys() & {"brier", "top_brier", "log_loss"}:
        assert 0 < now[name][1] - was[name][1] < 0.25 * (was[name][1] - was[name][0])
        was[name][1] = now[name][1]
    # The KS error's margin may come from the test's redraws, which are now finer at the ends.
    assert now["ks"] == pytest.approx(was["ks"], abs=0.02 * (was["ks"][1] - was["ks"][0]))
    # The smooth ECE's bandwidth was found only to six decimals.
    assert now["smooth_ece"] == pytest.approx(was["smooth_ece"], abs=1e-7)
    was["ks"], was["smooth_ece"] = now["ks"], now["smooth_ece"]


def later_differences(name, report):
    """The release's 1,999 draws for a trend differed from machine to machine, so its p-value
    holds only to within three standard errors."""
    pinned = LATER_REPORTS[name]
    for column, was in pinned.get("trends", {}).items():
        p, now = was["p_value"], report["trends"][column]["p_value"]
        assert now == pytest.approx(p, abs=3 * (2 * p * (1 - p) / 1999) ** 0.5)
        was["p_value"] = now
    return differences(pinned, report)


@pytest.mark.parametrize("pin", PINS, ids=lambda pin: pin.stem)
def test_the_json_report_on_real_predictions(pin, shared_data):
    flags = OLD_READINGS.get(pin.stem, [])
    report = json.loads(run_command("report", shared_data / pin.stem, "--json", *flags))
    pinned = json.loads(pin.read_text("utf-8"))
    pinned["intervals"] |= CORRECTED_INTERVALS.get(pin.stem, {})
    pinned["p_value"] = CORRECTED_P_VALUES.get(pin.stem, pinned["p_value"])
    allow_for_better_intervals(pinned, report)
    assert not differences(pinned, without_wording(report))
    assert not later_differences(f"data/{pin.stem}", report)


@pytest.mark.parametrize("name", sorted(LATER_REPORTS.keys() - {f"data/{p.stem}" for p in PINS}))
def test_the_json_report_on_other_tools_exports(name, shared_data):
    report = json.loads(
        run_command(
            "report", shared_data.parent / name, "--json", *OLD_READINGS.get(name.split("/")[1], [])
        )
    )
    assert not later_differences(name, report)


def test_a_saved_report_still_serves_as_a_baseline():
    run_command("check", HERE / "upload.csv", "--baseline", SECOND / "baseline.json")
