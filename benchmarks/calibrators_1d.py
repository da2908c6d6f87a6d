"""Fit times of the one-score calibrators on a million rows, beside scikit-learn and betacal."""

from functools import partial

import numpy as np
from betacal import BetaCalibration
from harness import Targets, best_times
from scipy.special import expit
from sklearn.calibration import _SigmoidCalibration
from sklearn.isotonic import IsotonicRegression

from calib_core.calibrators import CALIBRATORS, make_calibrator

ROWS = 1_000_000


def main() -> None:
    rng = np.random.default_rng(0)
    truth = rng.normal(-0.5, 1.5, ROWS)
    scores, y = expit(2 * truth), (rng.random(ROWS) < expit(truth)).astype(np.int64)

    # The sigmoid is timed bare, without the cost of CalibratedClassifierCV around it.
    estimators = {
        "scikit-learn's sigmoid": _SigmoidCalibration(),
        "betacal": BetaCalibration(),
        "scikit-learn's isotonic": IsotonicRegression(out_of_bounds="clip"),
    }
    methods = [name for name, method in CALIBRATORS.items() if not method.traits.needs_vectors]
    estimators |= {name: make_calibrator(name) for name in methods}
    fits = [partial(estimator.fit, scores, y) for estimator in estimators.values()]
    seconds = dict(zip(estimators, best_times(*fits), strict=True))

    def both(name: str, peer: str) -> str:
        return f"{seconds[name] * 1000:.0f} ms against {seconds[peer] * 1000:.0f} ms"

    targets = Targets()
    sigmoid, betacal, isotonic = list(estimators)[:3]
    for name, peer, least in (
        ("platt", sigmoid, 4),
        ("beta", betacal, 2),
        ("isotonic", isotonic, 1),
    ):
        speed = seconds[peer] / seconds[name]
        targets.at_least(f"{name}, speed over {peer}", speed, least, both(name, peer))
    for name in methods:
        ratio = seconds[name] / seconds[isotonic]
        targets.at_most(f"{name}, time over {isotonic}", ratio, 3, both(name, isotonic))
    targets.finish()


if __name__ == "__main__":
    main()
