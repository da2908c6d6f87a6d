import numpy as np
import pytest
from scipy.special import expit


@pytest.fixture(scope="session")
def binary():
    """Draws scores and labels; the scores' logits are the true ones times `sharpen`."""

    def draw(rows, sharpen=2.0, centre=0.0, seed=0):
        rng = np.random.default_rng(seed)
        truth = rng.normal(centre, 1.5, rows)
        return expit(sharpen * truth), (rng.random(rows) < expit(truth)).astype(int)

    return draw


@pytest.fixture(scope="session")
def multiclass():
    """Draws true logits and labels that follow their softmax."""

    def draw(rows, classes=5, log_prior=0.0, seed=0):
        rng = np.random.default_rng(seed)
        truth = 2 * rng.normal(size=(rows, classes)) + log_prior
        return truth, (truth + rng.gumbel(size=truth.shape)).argmax(axis=1)

    return draw
