"""Plays the network that learn.py saved. It needs NumPy alone.

The network turns what an agent sees and hears into a message and a place. Nothing tells it what a
message means. Two rules are fixed: fight a fire in sight, and search at random in silence.

muster sweep lookout.toml code.weights=weights.npz radio.model=all,none
"""

import io
from typing import Any

import muster
import numpy as np
from numpy.typing import NDArray

Rows = NDArray[Any]

SHAPES: dict[str, Any] = {"message_size": 2, "inbox_size": 1, "observation_size": 8, "flat": True}
# The columns of a flat observation. The inbox keeps the lowest sender, which is the scout.
HERE, FIRE, INTENSITY, MESSAGE, HEARD = slice(0, 2), slice(4, 6), [6], slice(8, 10), [10]
FEATURES = 6
ROADS = np.array([2, 7, 12, 17])


def features(seen: Rows) -> Rows:
    burning = seen[:, INTENSITY] > 0
    columns = [burning * (seen[:, FIRE] / 9.5 - 1), burning, seen[:, MESSAGE], seen[:, HEARD]]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def actions(seen: Rows, outputs: Rows, chance: Rows) -> Rows:
    """`outputs` are a place and a message, from -1 to 1. `chance` is a random place."""
    place = np.where(seen[:, HEARD], outputs[:, :2], chance)
    crossing = ROADS[np.digitize(place, [-0.5, 0, 0.5])]
    target = np.where(seen[:, INTENSITY] > 0, seen[:, FIRE], crossing)
    return np.concatenate([target - seen[:, HERE], outputs[:, 2:].clip(-1, 1)], axis=1)


class Talker(muster.BatchPolicy):
    def __init__(self) -> None:
        vars(self).update(SHAPES)
        log_noise, *arrays = np.load(io.BytesIO(self.settings.file("code.weights"))).values()
        self.noise = np.exp(log_noise)
        self.layers = list(zip(arrays[::2], arrays[1::2], strict=True))

    def reset(self, lane: int) -> None:
        """After a crash. It keeps nothing for a lane, so it has nothing to forget."""

    def act(self, observations: Rows) -> Rows:
        values = features(observations)
        for depth, (weights, biases) in enumerate(self.layers):
            values = np.einsum("li,oi->lo", np.tanh(values) if depth else values, weights) + biases
        rngs = [self.rngs[lane] for lane in self.lanes]
        # As in training, so that a fighter who has misheard tries another crossing.
        values += self.noise * [rng.normal(size=len(self.noise)) for rng in rngs]
        return actions(observations, values, np.array([rng.uniform(-1, 1, 2) for rng in rngs]))
