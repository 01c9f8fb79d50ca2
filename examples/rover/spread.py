"""A rover that acts on all the lanes of a batch at once.

muster sweep rover policy=spread.py:Spread params.repulsion=0,2,4
"""

import muster
import numpy as np
from muster import rover


class Spread(muster.BatchPolicy):
    """Moves toward the POI readings and away from the rover readings."""

    def __init__(self) -> None:
        self.repulsion = self.params.get("repulsion", 4)
        self.speed = self.settings["rover.speed"]

    def reset(self, lane: int) -> None:
        """After a crash. It keeps nothing for a lane, so it has nothing to forget."""

    def act(self, observations: rover.Rows) -> rover.Rows:
        pois, rovers = rover.readings(observations)
        # Not `@`: BLAS rounds a row differently in batches of different sizes.
        pull = np.einsum("lq,qd->ld", pois - self.repulsion * rovers, rover.QUADRANTS)
        longer = np.maximum(abs(pull[:, :1]), abs(pull[:, 1:]))
        moves: rover.Rows = pull / np.maximum(longer, 1e-30) * self.speed
        return moves
