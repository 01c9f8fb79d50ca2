"""A seeker that never calls the others: `muster sweep beacon.toml policy=mute.py:Mute,caller`."""

import muster
import numpy as np
from numpy.typing import NDArray


class Mute(muster.Policy):
    def act(self, observation: NDArray[np.float32]) -> NDArray[np.float64]:
        here, beacon = observation[:2], observation[2:]
        if self.tick % 10 == 0:
            self.goal = self.rng.uniform(0, self.settings["beacon.size"], 2)
        goal = beacon if beacon[0] >= 0 else self.goal
        return np.asarray(goal - here, np.float64).clip(-1, 1)
