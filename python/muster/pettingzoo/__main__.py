"""Tries an environment out for launch/pettingzoo/inspection.cpp, and prints what it finds."""

import json
import os
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from muster._loading import Code, Source, explain
from muster.pettingzoo._maker import Maker
from muster.pettingzoo._rows import Agent, Branch, Floats, Leaf
from muster.pettingzoo._world import CheckedEpisode, Episode, Pool

_TRIED_STEPS = 50


def _draw(agent: Agent, seen: Floats, row: Floats, generator: np.random.Generator) -> None:
    parts = agent.observation.parts if isinstance(agent.observation, Branch) else {}
    for leaf in agent.action.leaves():
        mask = parts.get("action_mask")
        leaf.space.seed(int(generator.integers(2**31)))
        if leaf.choice and isinstance(mask, Leaf) and mask.shape == (leaf.space.n,):
            leaf.write(leaf.space.sample((mask.read(seen) != 0).astype(np.int8)), row)
        else:
            leaf.write(leaf.space.sample(), row)


def _play(pool: Pool, episode: Episode) -> None:
    generator = np.random.default_rng(0)
    actions = np.zeros((len(pool.agents), pool.action_size), np.float32)
    ends = np.cumsum([agent.observation.stop for agent in pool.agents])
    while not episode.view.done:
        rows = np.split(np.frombuffer(episode.view.rows, np.float32), ends[:-1])
        for agent, seen, row in zip(pool.agents, rows, actions, strict=True):
            _draw(agent, seen, row, generator)
        episode.step(actions.tobytes(), bytes(len(actions)))


def _package(env: str) -> dict[str, str]:
    top = env.rpartition(":")[0].partition(".")[0]
    try:
        return {"pettingzoo.package": f"{top}=={metadata.version(top)}"}
    except metadata.PackageNotFoundError:
        name = metadata.packages_distributions().get(top, [""])[0]
        return {"pettingzoo.package": f"{name}=={metadata.version(name)}"} if name else {}


def findings(table: dict[str, Any], files: dict[str, Source]) -> dict[str, Any]:
    maker = Maker(table, lambda name: Code(files, name))
    env = maker.make()
    entries = maker.describe(env)
    pool = Pool(maker, entries, _TRIED_STEPS)
    pool.spare.append(env)
    # The second episode sets a used copy against a new one.
    _play(pool, Episode(pool, 1))
    _play(pool, CheckedEpisode(pool, 2))
    installed = not isinstance(maker.code, Code)
    return {"pettingzoo.agents": entries, **(_package(table["env"]) if installed else {})}


def main(toml: str, *files: str) -> None:
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # What it prints would show twice.
    paths = zip(files[::2], files[1::2], strict=True)
    sources = {key: Source(path, Path(path).read_bytes()) for key, path in paths}
    try:
        found = findings(tomllib.loads(toml)["pettingzoo"], sources)
    except (Exception, SystemExit) as error:
        found = {"key": getattr(error, "key", "pettingzoo.env"), "error": explain(error)}
    json.dump(found, answer)
    answer.close()
    os._exit(0)  # The environment may have started threads.


if __name__ == "__main__":
    main(*sys.argv[1:])
