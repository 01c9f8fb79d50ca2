"""A fighter and a coordinator for the global setting, where fighters teleport and see everything.

muster run fire policy=greedy.py:Greedy params.fierceness=0.5
muster run fire policy=greedy.py:Dispatcher
"""

import muster
import numpy as np
from muster import fire


class Greedy(muster.Policy):
    """Draws a burning fire, by a weight that grows with its intensity."""

    def act(self, observation: fire.Row) -> fire.Cell | None:
        here, _, fires = fire.view(observation)
        burning = [seen for seen in fires if seen.intensity > 0]
        if not burning:
            return None
        fierceness = float(self.params.get("fierceness", 1))
        weights = np.cumsum([seen.intensity**fierceness for seen in burning])
        chosen = burning[weights.searchsorted(self.rng.uniform(0, weights[-1]))]
        return fire.aim(here, chosen.cell)


class Dispatcher(muster.Coordinator):
    """Deals the fighters out to the burning fires, the fiercest first."""

    def act(self, observation: fire.Row) -> list[fire.Cell]:
        fires, fighters = fire.state(observation)
        fires.sort(key=lambda seen: -seen.intensity)
        burning = [seen for seen in fires if seen.intensity > 0] or fires
        return [
            fire.aim(fighter.cell, burning[slot % len(burning)].cell)
            for slot, fighter in enumerate(fighters)
        ]
