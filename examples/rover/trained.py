"""Plays the network that train.py saved. It needs NumPy alone.

muster run rover policy=trained.py:Trained code.weights=weights.npz
"""

import io

import muster
import numpy as np
from muster import rover


def features(observations: rover.Rows) -> rover.Rows:
    """Readings fall with the square of the distance, so the network gets their logarithms."""
    scaled: rover.Rows = np.log(observations + 1e-3) / 2 + 1.5
    return scaled


class Trained(muster.BatchPolicy):
    def __init__(self) -> None:
        arrays = list(np.load(io.BytesIO(self.settings.file("code.weights"))).values())
        self.layers = list(zip(arrays[::2], arrays[1::2], strict=True))

    def reset(self, lane: int) -> None:
        """After a crash. It keeps nothing for a lane, so it has nothing to forget."""

    def act(self, observations: rover.Rows) -> rover.Rows:
        values = features(observations)
        for depth, (weights, biases) in enumerate(self.layers):
            values = np.einsum("li,oi->lo", np.tanh(values) if depth else values, weights) + biases
        return values
