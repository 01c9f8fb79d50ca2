"""A robot for world.py that searches at random, and passes on where the coin is."""

from typing import Any

import muster
import numpy as np


class Caller(muster.Policy):
    coin: Any = None

    def act(self, observation: Any) -> int:
        here, seen = observation
        if seen[0] >= 0:
            self.coin = seen
        elif self.inbox:
            self.coin = np.frombuffer(self.inbox[0].data, np.int64)
        if self.coin is None:
            return int(self.rng.integers(1, 5))
        self.send(self.coin)
        across, up = self.coin - here
        return 1 if across > 0 else 2 if across < 0 else 3 if up > 0 else 4
