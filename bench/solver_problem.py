"""A size of the fire problem, as `muster solve` takes it."""

from dataclasses import dataclass

from harness import MUSTER, Timing, timed

TOLERANCE = 1e-6
TRAVEL_COST = 0.1
PLACES = [[3, 3], [13, 11], [13, 14], [9, 14], [3, 11], [6, 1]]


@dataclass(frozen=True)
class Problem:
    fires: int
    fighters: int
    travels: bool = False

    def __str__(self) -> str:
        return f"{self.fires} x {self.fighters}{' with travel' if self.travels else ''}"

    def words(self) -> list[str]:
        words = ["fire", f"fire.count={self.fires}", f"agents={self.fighters}"]
        if self.travels:
            words += [
                f"fire.travel.cost={TRAVEL_COST}",
                f"fire.positions={PLACES[: self.fires]}",
                f"fire.fighters={[0] * (self.fires - 1) + [self.fighters]}",
            ]
        return words

    def solve(self, *more: str) -> Timing:
        return timed(MUSTER, "solve", *self.words(), *more, "--threads", 1, "--json")
