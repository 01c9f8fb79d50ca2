"""The fire problem for QuantEcon's DiscreteDP.

It gets the sparse state-action form, without the actions that waste fighters on a fire that is
out, and whichever of its methods is the fastest after a warm-up.
"""

import functools
import itertools
import time
import tomllib
from typing import Any

import numpy as np
from harness import MUSTER, timed
from numpy.typing import NDArray
from quantecon.markov import DiscreteDP
from scipy import optimize, sparse
from solver_problem import PLACES, TOLERANCE, TRAVEL_COST, Problem

METHODS: list[dict[str, Any]] = [
    {"method": "value_iteration"},
    {"method": "policy_iteration"},
    *({"method": "modified_policy_iteration", "k": k} for k in (5, 20, 50)),
]


def one_fire(law: dict[str, Any], crew: int) -> Any:
    drop = np.array([0, *law["ceiling"]]) * (1 - np.array(law["falloff"]) ** crew)
    grow = np.array([0, *law["growth"]]) * (1 - drop)
    return sparse.csr_matrix(
        np.diag(1 - drop - grow) + np.diag(drop[1:], -1) + np.diag(grow[:-1], 1)
    )


def fares(problem: Problem, actions: NDArray[np.int64]) -> NDArray[np.float64]:
    places = np.array(PLACES[: problem.fires])
    cells = np.abs(places[:, None] - places[None]).sum(axis=2)
    teams = [np.repeat(np.arange(problem.fires), action) for action in actions]
    costs = (cells[np.ix_(a, b)] for a in teams for b in teams)
    lengths = [cost[optimize.linear_sum_assignment(cost)].sum() for cost in costs]
    return TRAVEL_COST * np.array(lengths, dtype=np.float64).reshape(len(teams), -1)


def build(problem: Problem, law: dict[str, Any]) -> Any:
    """A state is a configuration of intensities and, with travel, the action that led to it."""
    crews = itertools.product(range(problem.fighters + 1), repeat=problem.fires)
    actions = np.array([crew for crew in crews if sum(crew) == problem.fighters])
    levels = len(law["ceiling"]) + 1
    intensities = np.array(list(itertools.product(range(levels), repeat=problem.fires)))
    damage = np.array([0, *law["damage"]])[intensities].sum(axis=1)
    alone = [one_fire(law, crew) for crew in range(problem.fighters + 1)]

    @functools.cache
    def together(action: tuple[int, ...]) -> Any:
        last = alone[action[-1]]
        return sparse.kron(together(action[:-1]), last, "csr") if action[:-1] else last

    chances = sparse.vstack([together(tuple(action)) for action in actions], "csr")
    count = len(intensities)
    if not problem.travels:
        useful = (intensities == 0) @ actions.T == 0
        useful[0, 0] = True
        state, action = np.nonzero(useful)
        rows = chances[action * count + state]
        return DiscreteDP(-damage[state], rows, law["discount"], state, action)

    width = len(actions)
    arrivals = np.repeat(np.arange(width, dtype=np.int32), np.diff(chances.indptr[::count]))
    chances = sparse.csr_matrix(
        (chances.data, chances.indices * width + arrivals, chances.indptr),
        shape=(width * count, count * width),
    )
    configuration, start, action = np.indices((count, width, width)).reshape(3, -1)
    reward = -damage[configuration] - fares(problem, actions)[start, action]
    rows = chances[action * count + configuration]
    return DiscreteDP(reward, rows, law["discount"], configuration * width + start, action)


class QuantEcon:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.law = tomllib.loads(timed(MUSTER, "show", *problem.words()).stdout)["fire"]
        warm_up = build(Problem(2, 2, problem.travels), self.law)
        for method in METHODS:
            warm_up.solve(**method)
        self.build_seconds()
        self.method = min(METHODS, key=self.solve_seconds)

    def build_seconds(self) -> float:
        self.model = None
        start = time.perf_counter()
        self.model = build(self.problem, self.law)
        return time.perf_counter() - start

    def solve_seconds(self, method: dict[str, Any] | None = None) -> float:
        assert self.model is not None
        start = time.perf_counter()
        # Its values are within half of epsilon.
        result = self.model.solve(**(method or self.method), epsilon=2 * TOLERANCE, max_iter=1000)
        self.values = -result.v
        return time.perf_counter() - start

    def largest_difference(self) -> float:
        """From Muster's values, over 20 random states and the mean of all starts."""
        levels, fires = len(self.law["ceiling"]) + 1, self.problem.fires
        values = self.values.reshape((levels,) * fires + (-1,))[..., 0]
        pairs = [(values[(slice(1, None),) * fires].mean(), self.problem.solve())]
        for state in np.random.default_rng(1).integers(levels, size=(20, fires)).tolist():
            pairs.append((values[tuple(state)], self.problem.solve(f"fire.intensities={state}")))
        difference = max(abs(float(theirs - ours.json["value"])) for theirs, ours in pairs)
        if difference > 2 * TOLERANCE:
            raise RuntimeError(f"{self.problem}: the values differ by {difference}")
        return difference
