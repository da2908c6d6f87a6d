"""Logistic regressions of the outcome on the scores' log-odds: slope, intercept, flexible curve.

Scores of exactly 0 or 1 have no log-odds, and take no part.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from ..basics.logistic_regression import LogisticRegression
from ..basics.numerics import symmetric_root
from ..basics.validation import Floats
from .intervals import Estimate, wilson
from .noise import Z95
from .ranked import Counts, Ranked, prefix_sums, quantiles
from .sampled import for_few_telling_clusters
from .tally import Tally

# Harrell's (2015) quantiles for the knots, after the cases of the rarer outcome that they need.
_KNOTS = (
    (50, (0.05, 0.275, 0.5, 0.725, 0.95)),
    (35, (0.05, 0.35, 0.65, 0.95)),
    (20, (0.1, 0.5, 0.9)),
    (5, ()),
)
_POINTS, _DRAWS, _UNSUPPORTED_CASES = 100, 200, 10
_SHARES_OF_NEIGHBOURS, _Z_OF_LIMITS = (0.02, 0.06, 0.18), 3.0


@dataclass(frozen=True, eq=False)
class _Fit:
    """Coefficients, intercept last; their covariance if the model is true, and the sandwich.

    The covariances are of `whitening @ columns`, where they are near the identity. A coefficient
    that the rows barely determine would otherwise drown the others' variances in rounding errors.
    """

    coefficients: Floats
    whitening: Floats
    usual: Floats
    sandwich: Floats

    def errors(self, columns: Floats) -> Floats:
        """The larger of the two standard errors, for each column's sum with the coefficients."""
        white = self.whitening @ columns
        both = (((each @ white) * white).sum(axis=0) for each in (self.usual, self.sandwich))
        return np.sqrt(np.maximum(np.maximum(*both), 0))

    def noise(self, columns: Floats, seed: int) -> Floats:
        """Draws × columns of the error in those sums, under the wider of the two covariances."""
        white = self.whitening @ columns
        wider = max(self.usual, self.sandwich, key=lambda each: ((each @ white) * white).sum())
        root = symmetric_root(wider)
        return np.random.default_rng(seed).standard_normal((_DRAWS, len(root))) @ root @ white

    def estimates(self) -> list[Estimate]:
        margins = Z95 * self.errors(np.eye(len(self.coefficients)))
        pairs = zip(self.coefficients.tolist(), margins.tolist(), strict=True)
        return [Estimate(value, value - margin, value + margin) for value, margin in pairs]


def _fit(cases: Tally, features: Floats, offset: Floats | None = None) -> _Fit | None:
    items = cases.uncertain
    y, weight = cases.y[items].astype(np.float64), cases.weight[items]
    fit = LogisticRegression(list(features), y, weight, offset=offset).fit()
    if not fit.converged:
        return None
    columns = _with_ones(features)
    z = fit.coefficients @ columns + (0 if offset is None else offset)
    yes, no = expit(z), expit(-z)
    variance = weight * yes * no
    information = (columns * variance) @ columns.T
    scale = np.sqrt(np.maximum(np.diag(information), 1e-300))
    sizes, axes = np.linalg.eigh(information / scale / scale[:, None])
    if sizes[0] < 1e-13 or scale.min() < 1e-60:
        return None
    whitening = (axes / np.sqrt(sizes)) @ axes.T / scale
    white = whitening @ columns
    usual = (white * (variance * cases.weighting[items])) @ white.T
    scatter = cases.covariance(white * np.where(y, no, -yes), items)
    # A straight line has R's one degree of freedom; each further term of a spline takes another.
    widening = cases.widening(max(len(features), 1))
    if len(features) > 1:
        widening = max(widening, for_few_telling_clusters(cases.ranked, len(features)))
    return _Fit(fit.coefficients, whitening * widening, usual, scatter)


def _with_ones(features: Floats) -> Floats:
    return np.vstack([features, np.ones(features.shape[1])])


def _overlap(cases: Tally) -> tuple[float, float] | None:
    """The log-odds between which both outcomes occur. If there are none, the slope is infinite."""
    z, y = cases.log_odds[cases.uncertain], cases.y[cases.uncertain]
    positive, negative = z[y == 1], z[y == 0]
    if len(positive) == 0 or len(negative) == 0:
        return None
    if not (positive.min() < negative.max() and negative.min() < positive.max()):
        return None
    return max(positive.min(), negative.min()), min(positive.max(), negative.max())


def line(cases: Tally) -> list[Estimate]:
    """Cox's (1958) calibration slope, and the intercept that is fitted with it."""
    fit = _fit(cases, cases.log_odds[cases.uncertain][None]) if _overlap(cases) else None
    return fit.estimates() if fit else [Estimate(np.nan)] * 2


def intercept(cases: Tally) -> Estimate:
    """With the slope held at 1."""
    z, y = cases.log_odds[cases.uncertain], cases.y[cases.uncertain]
    fit = _fit(cases, np.empty((0, len(z))), z) if 0 < y.sum() < len(y) else None
    return fit.estimates()[0] if fit else Estimate(np.nan)


def slope_and_intercept(cases: Tally) -> tuple[Estimate, Estimate]:
    return line(cases)[0], intercept(cases)


@dataclass(frozen=True, eq=False)
class Flexible:
    """The flexible calibration curve, with a pointwise 95% confidence band round it.

    It is given only over the scores that have cases on both sides. `ici`, `e50`, `e90` and `emax`
    are the mean, median, 90th percentile and maximum of |curve − score| over the cases
    (Austin, Steyerberg 2019). With no `knots`, the curve is straight in log-odds.
    """

    score: Floats
    frequency: Floats
    low: Floats
    high: Floats
    knots: int
    ici: Estimate
    e50: Estimate
    e90: Estimate
    emax: Estimate


def flexible(cases: Tally, *, seed: int = 0) -> Flexible | None:
    """Regress on a restricted cubic spline of the log-odds. None if no curve can be fitted."""
    if not (overlap := _overlap(cases)):
        return None
    ranked, z = cases.ranked, cases.log_odds[cases.uncertain]
    begin, end = ranked.uncertain_cuts
    scores = ranked.score[begin:end]
    rows_below, cases_below, events_below = (
        below[begin : end + 1] - below[begin]
        for below in (ranked.rows_below, ranked.cases_below, ranked.event_cases_below)
    )
    rarer = min(events_below[-1], cases_below[-1] - events_below[-1])
    for needed, shares in _KNOTS:
        knots = _knots(scores, rows_below, shares, overlap)
        if rarer < needed or (shares and not 3 <= len(knots) <= len(scores)):
            continue
        if fit := _fit(cases, _spline(z, knots)):
            break
    else:
        return None

    trimmed = min(_UNSUPPORTED_CASES / cases_below[-1], 0.05)
    by_rank = quantiles(scores, cases_below, np.linspace(trimmed, 1 - trimmed, _POINTS))
    shown = np.union1d(by_rank, np.linspace(by_rank[0], by_rank[-1], _POINTS))
    columns = _with_ones(_spline(logit(shown), knots))
    curve, margin = fit.coefficients @ columns, Z95 * fit.errors(columns)

    def gaps(at: Floats) -> Floats:
        return np.abs(expit(fit.coefficients @ _with_ones(_spline(at, knots))) - expit(at))

    gap, weight = gaps(z), cases.weight[cases.uncertain]
    order = np.argsort(gap)
    middle = quantiles(gap[order], prefix_sums(weight[order]), [0.5, 0.9])
    typical = quantiles(scores, rows_below, (np.arange(_POINTS) + 0.5) / _POINTS, logit)
    reaches = _reach(fit, ranked, typical, knots, seed)
    ici, e50, e90 = (
        Estimate(float(value), float(value - reach), float(value + reach))
        for value, reach in zip((gap @ weight / weight.sum(), *middle), reaches, strict=True)
    )
    emax = Estimate(float(max(gap.max(), gaps(logit(scores[[0, -1]])).max())))
    low, high = expit([curve - margin, curve + margin]).clip(*_limits(ranked, shown, curve))
    return Flexible(shown, expit(curve), low, high, len(knots), ici, e50, e90, emax)


def _knots(
    scores: Floats, rows_below: Counts, shares: tuple[float, ...], overlap: tuple[float, float]
) -> Floats:
    """Quantiles of the log-odds; of those in `overlap`, if an inner knot would be outside it.

    Nothing holds a piece of the spline that has only one outcome, and it would plunge to 0 or 1.
    """
    knots = np.unique(quantiles(scores, rows_below, shares, logit))
    low, high = overlap[0] - 1e-9, overlap[1] + 1e-9
    if ((knots[1:-1] < low) | (knots[1:-1] > high)).any():
        begin, end = np.searchsorted(logit(scores), [low, high])
        if end - begin >= len(shares):
            below = rows_below[begin : end + 1] - rows_below[begin]
            return np.unique(quantiles(scores[begin:end], below, shares, logit))
    return knots


def _limits(ranked: Ranked, scores: Floats, log_odds: Floats) -> tuple[Floats, Floats]:
    """How far the outcomes of the cases on either side of each score let the curve go.

    Where a stretch of scores has only one outcome, its log-odds are unbounded on one side, and a
    normal error would carry the curve from 0 to 1 (Hauck, Donner 1977). The limits always leave
    the curve's `log_odds` room to move by 1, so they change nothing where that error is sound.
    """
    below = ranked.cases_below
    near = np.array([[round(share * ranked.cases)] for share in _SHARES_OF_NEIGHBOURS])
    before = np.maximum(ranked.cuts_after(scores * (1 + 1e-12)) - 1, 0)
    after = np.minimum(np.searchsorted(ranked.score, scores * (1 - 1e-12)) + 1, len(below) - 1)
    first = np.searchsorted(below[1:], below[before + 1] - near, side="right")
    last = np.searchsorted(below[:-1], below[after - 1] + near)
    # Side × number of neighbours × score.
    begin = np.array(np.broadcast_arrays(np.minimum(first, before), after - 1))
    end = np.array(np.broadcast_arrays(before + 1, np.maximum(last, after)))
    rows = ranked.rows_below[end] - ranked.rows_below[begin]
    rate = np.clip((ranked.events_below[end] - ranked.events_below[begin]) / rows, 0, 1)
    cases = rows / ranked.inflation(begin, end, rate)
    low, high = wilson(rate * cases, cases, _Z_OF_LIMITS)
    low, high = low.min(axis=0).max(axis=0), high.max(axis=0).min(axis=0)
    return np.minimum(low, expit(log_odds - 1)), np.maximum(high, expit(log_odds + 1))


def _spline(z: Floats, knots: Floats) -> Floats:
    """z and the terms of a cubic spline that is straight beyond its outer knots."""
    if len(knots) == 0:
        return z[None]
    past = np.maximum(z - knots[:, None], 0)
    cubes, inner = past * past * past, knots[:-2, None]
    ends = cubes[-2] * (knots[-1] - inner) - cubes[-1] * (knots[-2] - inner)
    return np.vstack([z, (cubes[:-2] - ends / (knots[-1] - knots[-2])) / np.ptp(knots) ** 2])


def _reach(fit: _Fit, ranked: Ranked, z: Floats, knots: Floats, seed: int) -> Floats:
    """How far noise in the coefficients moves the mean, median and 90th percentile, 19 in 20.

    It is the larger of what noise does to these gaps, and of the gaps that it makes from none.
    """

    def summary(gaps: Floats) -> Floats:
        ordered = np.sort(np.abs(gaps), axis=1)
        return np.array([ordered.mean(axis=1), *ordered[:, [_POINTS // 2, _POINTS * 9 // 10]].T])

    columns = _with_ones(_spline(z, knots))
    fitted = fit.coefficients @ columns
    curve = expit(fitted)
    redrawn = expit(fitted + fit.noise(columns, seed)).clip(*_limits(ranked, expit(z), fitted))
    moved = np.abs(summary(redrawn - expit(z)) - summary((curve - expit(z))[None]))
    return np.quantile([moved, summary(redrawn - curve)], 0.95, axis=2).max(axis=0)
