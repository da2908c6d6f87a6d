"""Calibration over time or along a numeric column, and whether it changes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from ..basics.logistic_regression import LogisticRegression
from ..basics.numerics import log_odds, symmetric_root
from ..basics.validation import Floats, InputError, Ints
from ..metrics.binned_errors import bin_ranked
from ..metrics.binning import DEFAULT_BINS, Strategy
from ..metrics.intervals import Estimate
from ..metrics.measures.registry import measures_in
from ..metrics.measures.sample import Sample
from ..metrics.verdict import LEVEL
from ..samples.censoring import stratified
from ..samples.predictions import Predictions
from .stretches import Stretches, cut_into_stretches

Direction = Literal["more events", "fewer events", "flatter", "steeper"]

_DRAWS = 1999
# The normal limit needs this much Σp(1 − p), about as many events, on both sides of a change.
_LEAST_VARIANCE = 5
# Scores of 0 and 1 have no log-odds, and must not decide the slope alone.
_WIDEST_LOG_ODDS = 7


@dataclass(frozen=True)
class TrendPoint:
    """One period or band. Calibrated scores would keep `frequency` from `low` to `high`."""

    cases: int
    mean_score: float
    frequency: float
    low: float
    high: float
    measures: Mapping[str, Estimate]

    @property
    def ece(self) -> Estimate:
        return self.measures["ece"]


@dataclass(frozen=True)
class Change:
    """Stretches `first` to `last` differ from the rest; `lasting` if that runs to the end.

    `direction` is what the same scores come to there: more or fewer events, or a calibration
    curve that is flatter (more over-confident) or steeper. `began` names the first stretch or,
    where those are longer than that, the month.
    """

    first: int
    last: int
    lasting: bool
    direction: Direction
    began: str = ""


@dataclass(frozen=True, eq=False)
class Trend:
    """`p_value` tests for any change; it is NaN where there are too few events to look for one.

    A model that is equally wrong throughout has no `change`. `not_followed` counts the stretches
    that are left out because their rows did not reach the horizon.
    """

    stretches: Stretches
    points: tuple[TrendPoint, ...]
    p_value: float
    change: Change | None
    rows_without_value: int
    not_followed: int = 0


def trend(
    data: Predictions,
    values: NDArray,
    *,
    bins: int = DEFAULT_BINS,
    strategy: Strategy = "width",
    seed: int = 0,
) -> Trend:
    """Follow calibration along `values`, a date or a number for each row of `data.as_given`.

    One logistic curve is fitted to all the rows. Every run of stretches then gets a score test
    for an intercept and a slope of its own, and the largest is compared with its distribution
    under no change. So the p-value allows for the search.
    """
    if not np.isfinite(values).any():
        raise InputError("That column has no dates or numbers in it.")
    counts = data.as_given.design.counts
    if data.censoring:  # a stretch needs enough rows that reached the horizon
        worth = min(1, 2 * (1 - data.censoring.censored / data.size))
        counts = np.full(len(values), worth) * (1 if counts is None else counts)
    every = cut_into_stretches(values, counts, data.period)
    known, rows = stratified(data, every.codes)
    known, stretches = replace(known, groups=None, covariates=(), logits=None), every.only(rows)
    codes, count = stretches.codes, len(stretches.labels)
    points = tuple(_point(Sample(known.take(codes == k), bins, strategy)) for k in range(count))
    events = Predictions("binary", *known.event(), design=known.design)
    p_value, change = _search(events, codes, count, seed)
    change = change and _dated(change, events, stretches, values[rows])
    missing = int((every.codes < 0).sum())
    return Trend(stretches, points, p_value, change, missing, len(every.labels) - count)


def _dated(change: Change, data: Predictions, stretches: Stretches, values: NDArray) -> Change:
    """A change that comes late in a quarter shows first in the next, so look month by month."""
    if stretches.unit not in ("quarter", "year"):
        return replace(change, began=stretches.labels[change.first])
    codes, values = (each[stretches.codes <= change.last] for each in (stretches.codes, values))
    near = (codes == change.first - 1) | (codes == change.first)
    months = cut_into_stretches(values[near], period="month")
    fine, count = np.where(codes < change.first, 0, len(months.labels) + 1), len(months.labels)
    fine[near] = months.codes + 1
    totals, covariance, _ = _score_totals(
        data.take(stretches.codes <= change.last), fine, count + 2
    )
    sums, _, precision = _runs(np.arange(count + 2) > np.arange(count)[:, None], covariance)
    scores = sums @ totals
    month = int(np.einsum("ri,rij,rj->r", scores, precision, scores).argmax())
    return replace(change, first=int(codes[fine == month + 1][0]), began=months.labels[month])


def _runs(inside: NDArray, covariance: Floats) -> tuple[NDArray, NDArray, NDArray]:
    """What sums each run's two totals (runs × 2 × totals), their covariance, and its inverse."""
    sums = np.kron(inside[:, None, :], np.eye(2))
    spread = sums @ covariance @ sums.transpose(0, 2, 1)
    return sums, spread, np.linalg.pinv(spread, 1e-9, hermitian=True)


def _point(sample: Sample) -> TrendPoint:
    whole = bin_ranked(sample.ranked, [1])
    numbers = (float(each[0]) for each in (whole.mean_score, whole.frequency, *whole.band))
    mean_score, frequency, low, high = numbers
    measures = {m.name: m.estimate(sample) for m in measures_in("trends", sample.data)}
    return TrendPoint(sample.data.size, mean_score, frequency, low, high, measures)


def _search(data: Predictions, codes: Ints, count: int, seed: int) -> tuple[float, Change | None]:
    totals, covariance, variance = _score_totals(data, codes, count)
    # A run that starts at the beginning is the same change as the run that follows it.
    first, last = (index + 1 for index in np.triu_indices(count - 1))
    inside = (first[:, None] <= np.arange(count)) & (np.arange(count) <= last[:, None])
    testable = np.minimum(inside @ variance, ~inside @ variance) >= _LEAST_VARIANCE
    if not testable.any():
        return np.nan, None
    first, last, inside = first[testable], last[testable], inside[testable]

    sums, spread, precision = _runs(inside, covariance)
    noise = np.random.default_rng(seed).standard_normal((len(totals), _DRAWS))
    # There are many more runs that end early than runs that last, so each needs more evidence.
    penalty = 2 * np.log(count / 2) * (last < count - 1)[:, None]

    def surprise(draws: Floats) -> Floats:
        scores = np.tensordot(sums, draws, 1)
        return (scores * (precision @ scores)).sum(axis=1) - penalty

    draws = np.column_stack([totals, symmetric_root(covariance) @ noise])
    largest = np.concatenate([surprise(some).max(axis=0) for some in np.array_split(draws, 8, 1)])
    p_value = float(np.mean(largest >= largest[0] - 1e-9))
    if p_value > LEVEL:
        return p_value, None

    best = int(surprise(totals[:, None]).argmax())
    level, slope = sums[best] @ totals / np.sqrt(np.maximum(np.diag(spread[best]), 1e-12))
    direction: Direction = "steeper" if slope > 0 else "flatter"
    if abs(level) >= abs(slope):
        direction = "more events" if level > 0 else "fewer events"
    return p_value, Change(
        int(first[best]), int(last[best]), bool(last[best] == count - 1), direction
    )


def _score_totals(data: Predictions, codes: Ints, count: int) -> tuple[Floats, Floats, Floats]:
    """Each stretch's residual totals for intercept and slope, their covariance, and Σp(1 − p)."""
    design, y = data.design, data.y_true.astype(np.float64)
    weights = np.ones(data.rows) if data.row_weights is None else data.row_weights
    z = log_odds(data.y_prob, False).clip(-_WIDEST_LOG_ODDS, _WIDEST_LOG_ODDS)
    slope, intercept = LogisticRegression([z], y, data.row_weights).fit().coefficients
    fitted = expit(slope * z + intercept)
    variance = weights * fitted * (1 - fitted)
    features = np.column_stack([np.ones(data.rows), z - variance @ z / max(variance.sum(), 1e-300)])

    def by_stretch(factor: Floats, units: Ints) -> sparse.csr_array:
        """Units × (2 totals a stretch): the sums of `factor` times each feature."""
        places = np.repeat(units, 2), (2 * codes[:, None] + np.arange(2)).ravel()
        shape = (int(units.max()) + 1, 2 * count)
        return sparse.csr_array(((factor[:, None] * features).ravel(), places), shape)

    rows, residual = np.arange(data.rows), weights * (y - fitted)
    root = by_stretch(np.sqrt(variance), rows)
    information = (root.T @ root).toarray()
    totals = by_stretch(residual, np.zeros_like(rows)).toarray()[0]
    # A sandwich, as the logistic curve need not be true, nor the rows a simple sample.
    if design.clusters is None and design.counts is not None:
        residual = residual / np.sqrt(design.counts)
    effects = by_stretch(residual, rows if design.clusters is None else design.clusters)
    covariance = (effects.T @ effects).toarray()
    # A stretch that happens to lack its few large residuals would look steadier than it is.
    seen, due = (np.diag(each).reshape(count, 2) for each in (covariance, information))
    usual = due * seen.sum(axis=0) / np.maximum(due.sum(axis=0), 1e-300)
    covariance += np.diag(np.maximum(usual - seen, 0).ravel())
    # The common fit has absorbed whatever all the stretches share.
    pool = np.tile(np.eye(2), count)
    shared = np.linalg.pinv(pool @ information @ pool.T, 1e-9, hermitian=True)
    left = np.eye(2 * count) - information @ pool.T @ shared @ pool
    return left @ totals, left @ covariance @ left.T, np.diag(information)[::2]
