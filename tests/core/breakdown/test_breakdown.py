from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from calib_core.breakdown.abstention import answering_rules, risk_coverage
from calib_core.breakdown.differences import differences
from calib_core.breakdown.groups import rank_groups
from calib_core.breakdown.stretches import cut_into_stretches
from calib_core.breakdown.trend import trend
from calib_core.metrics.assessment import by_group, examine
from calib_core.samples.design import Design
from calib_core.samples.predictions import Groups, Predictions
from calibration_lab.text.groups import groups_sentence
from tests.core.breakdown import simulated

RIGHT, CONFIDENCE = np.array([1, 1, 0, 1, 0, 0]), np.array([0.9, 0.8, 0.8, 0.8, 0.6, 0.6])


@pytest.mark.slow
def test_the_wrong_group_comes_first_and_calibrated_ones_are_seldom_flagged():
    for seed in range(3):
        worst = simulated.twenty_groups(seed, off=0.1)[0]
        assert (worst.name, worst.flagged) == ("16", True)
    draws = [simulated.twenty_groups(seed) for seed in range(8)]
    assert sum(any(each.flagged for each in draw) for draw in draws) <= 1
    # Judged one at a time, most of these draws would have had a false alarm.
    assert sum(any(e.assessment.test.p_value <= 0.05 for e in draw) for draw in draws) >= 3


def test_a_group_can_be_flagged_among_more_than_the_usual_redraws_could_resolve():
    rng, scores = np.random.default_rng(0), np.linspace(0.3, 0.9, 200)
    fine = examine(simulated.binary(rng, scores, scores))
    groups = {str(index): fine for index in range(60)}
    groups["off"] = examine(simulated.binary(rng, scores - 0.3, scores))
    assert [each.name for each in rank_groups(groups) if each.flagged] == ["off"]


def test_the_risk_coverage_curve_matches_a_hand_calculation_with_ties():
    curve = risk_coverage(Predictions("confidence", RIGHT, CONFIDENCE))
    assert curve.confidence.tolist() == [0.9, 0.8, 0.6]
    assert curve.coverage == pytest.approx([1 / 6, 4 / 6, 1])
    assert curve.risk == pytest.approx([0, 1 / 4, 1 / 2])
    assert curve.area == pytest.approx((0 + 3 / 4 + 2 / 2) / 6)


def test_a_binary_score_is_as_confident_at_7_percent_as_at_93():
    curve = risk_coverage(Predictions("binary", np.array([0, 0, 1]), np.array([0.07, 0.93, 0.6])))
    assert (curve.confidence.tolist(), curve.risk.tolist()) == ([0.93, 0.6], [1 / 2, 1 / 3])


def test_counts_give_the_curve_of_the_expanded_table_and_are_split_by_case():
    counts = np.array([900, 500, 100, 300, 200, 100])
    counted = Predictions("confidence", RIGHT, CONFIDENCE, design=Design(counts=counts))
    expanded = Predictions("confidence", RIGHT.repeat(counts), CONFIDENCE.repeat(counts))
    assert risk_coverage(counted).area == pytest.approx(risk_coverage(expanded).area)
    (rule,) = answering_rules(counted, [0.1])
    assert rule.threshold == 0.61
    assert rule.risk.low < 100 / 1800 < rule.risk.high


def test_a_threshold_usually_meets_its_target_and_its_interval_holds_the_true_error():
    draws = [simulated.true_risk_of_rule(seed, 0.1) for seed in range(100)]
    assert np.mean([truth <= 0.1 + 1e-9 for _, truth in draws]) >= 0.8
    assert np.mean([rule.risk.low <= truth <= rule.risk.high for rule, truth in draws]) >= 0.9
    assert np.mean([rule.coverage.value for rule, _ in draws]) > 0.28  # the most possible is 0.4


def test_no_threshold_is_offered_when_confidence_says_nothing():
    rng = np.random.default_rng(0)
    data = Predictions("confidence", rng.integers(2, size=2000), rng.uniform(0.5, 1, 2000))
    assert answering_rules(data, [0.05])[0].threshold is None


@pytest.mark.parametrize(("start", "shift"), [(1, 0.5), (6, -0.5), (11, 0.5)])
def test_a_drift_is_dated_and_its_direction_named(start, shift):
    change = simulated.a_year(start, shift=shift, start=start).change
    assert (change.first, change.lasting) == (start, True)
    assert change.direction == ("more events" if shift > 0 else "fewer events")


@pytest.mark.slow
@pytest.mark.parametrize("kind", simulated.STEADY)
@pytest.mark.sampled(1)
def test_steady_data_seldom_raises_an_alarm(kind):
    assert sum(simulated.a_year(seed, kind, rows=200).change is not None for seed in range(20)) <= 3


def test_over_confidence_in_the_middle_of_a_numeric_range_is_found():
    rng = np.random.default_rng(0)
    age, z = np.repeat(np.arange(20.0, 70), 200), rng.normal(0, 1.5, 10_000)
    data = simulated.binary(rng, expit(np.where((age >= 40) & (age < 50), z / 2, z)), expit(z))
    age[-1] = np.nan
    found = trend(data, age)
    change, labels = found.change, found.stretches.labels
    assert (labels[change.first], labels[change.last]) == ("40 to 44", "45 to 49")
    assert (change.direction, change.lasting, found.rows_without_value) == ("flatter", False, 1)
    assert found.points[9].frequency == pytest.approx(data.y_true[-1000:-1].mean())


@pytest.mark.parametrize("scores", [np.full(40, 0.5), np.tile([0.0, 1.0], 20)])
def test_too_little_to_test_gives_no_change_and_no_p_value(scores):
    found = trend(Predictions("binary", np.zeros(40, int), scores), np.arange(40.0))
    assert found.change is None
    assert np.isnan(found.p_value)


@pytest.mark.parametrize(
    ("first", "last", "step", "unit", "label"),
    [
        ("2025-03-05T00", "2025-03-05T20", "h", "hour", "00:00 on 5 March 2025"),
        ("2025-03-05", "2025-03-20", "D", "day", "5 March 2025"),
        ("2025-03-05", "2025-06-01", "D", "week", "the week of 3 March 2025"),
        ("2025-03-05", "2026-03-01", "D", "month", "March 2025"),
        ("2025-03", "2025-07", "M", "month", "March 2025"),
        ("2021-05-05", "2025-03-01", "D", "quarter", "Q2 2021"),
        ("2005-05-05", "2025-03-01", "D", "year", "2005"),
        ("1921", "2020", "Y", "five years", "1920–1924"),
    ],
)
def test_dates_fall_into_calendar_periods(first, last, step, unit, label):
    dates = np.resize(np.arange(first, last, dtype=f"datetime64[{step}]"), 10_000)
    found = cut_into_stretches(dates.astype("datetime64[s]"))
    assert (found.unit, found.labels[0]) == (unit, label)
    assert (found.starts[found.codes] <= dates).all()


def test_the_paired_brier_interval_is_close_to_the_paired_t_interval():
    first, second = simulated.two_models(0, "unlike", 5000)
    found = differences(examine(first), examine(second), paired=True)["brier"]
    losses = [(each.y_prob - each.y_true) ** 2 for each in (first, second)]
    low, high = stats.ttest_rel(*losses).confidence_interval()
    assert (found.estimate.low, found.estimate.high) == pytest.approx((low, high), abs=3e-4)
    assert found.better == "first"


def test_pairing_narrows_intervals_and_a_model_is_never_better_than_itself():
    first, second = map(examine, simulated.two_models(0, "alike", 2000))
    paired, apart = (differences(first, second, paired=flag) for flag in (True, False))
    for name in ("accuracy", "brier", "auc"):
        widths = [each[name].estimate.high - each[name].estimate.low for each in (paired, apart)]
        assert widths[0] < widths[1] / 2
    assert {each.better for each in differences(first, first, paired=True).values()} == {None}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["unlike", "own labels"])
@pytest.mark.thorough
def test_paired_intervals_hold_the_true_difference(kind):
    draws = [simulated.paired_coverage(seed, kind, 300, population=200_000) for seed in range(30)]
    for name in draws[0]:
        assert sum(draw[name] for draw in draws) >= 26, name


def three_years(since):
    rng = np.random.default_rng(3)
    dates = np.datetime64("2022-01-01") + rng.integers(0, 1095, 50_000).astype("timedelta64[D]")
    z = rng.normal(0, 1.5, len(dates))
    y = rng.random(len(z)) < expit(z + 0.6 * (dates >= np.datetime64(since)))
    return Predictions("binary", y, expit(z)), dates


@pytest.mark.parametrize(("since", "month"), [("2023-07", "July"), ("2023-09", "September")])
def test_a_drift_late_in_a_quarter_is_not_put_in_the_next(since, month):
    found = trend(*three_years(since))
    assert found.stretches.labels[found.change.first] == "Q3 2023"
    assert found.change.began == f"{month} 2023"


def test_the_period_can_be_chosen_unless_it_gives_too_many():
    data, dates = three_years("2023-09")
    for asked, unit, points in (("month", "month", 36), ("day", "month", 36), ("year", "year", 3)):
        found = trend(replace(data, period=asked), dates)
        assert (found.stretches.unit, len(found.points)) == (unit, points)
        assert found.change.began == "September 2023"


def test_groups_of_few_clusters_are_not_said_to_be_sound():
    rng = np.random.default_rng(0)
    p, rows = rng.uniform(0.1, 0.6, 4000), np.arange(4000)
    y = rng.random(4000) < p + 0.3 * (rows < 1000)
    sites = Groups("site", tuple("abcd"), rows // 1000)
    data = Predictions("binary", y, p, groups=sites, design=Design(clusters=rows // 250))
    said = groups_sentence(rank_groups({name: examine(part) for name, part in by_group(data)}))
    assert said.startswith("In each of the 4 groups there are too few clusters to tell")


def test_a_trend_has_one_p_value_whichever_way_a_machine_points_its_eigenvectors(monkeypatch):
    rng = np.random.default_rng(1)
    scores, along = rng.random((2, 3000))
    data, eigh = simulated.binary(rng, scores, scores), np.linalg.eigh
    here = trend(data, along).p_value

    def turned(matrix):
        sizes, axes = eigh(matrix)
        return sizes, axes * (-1) ** np.arange(len(sizes))

    monkeypatch.setattr(np.linalg, "eigh", turned)
    assert 0.05 < trend(data, along).p_value == here
