"""Trains a team to talk with Stable-Baselines3's PPO, and runs it as processes.

One network serves all three agents, and the only reward is the fire's damage.

pip install stable-baselines3
python learn.py
"""

from pathlib import Path
from typing import Any

import muster
import numpy as np
import talker
import torch
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

SCENARIO = Path(__file__).with_name("lookout.toml")
AGENT_STEPS = 3_000_000


class Team(VecEnv):  # type: ignore[misc]
    """Stable-Baselines3 has a vector interface of its own, with a list of infos."""

    def __init__(self) -> None:
        self.env = muster.vector_env(
            SCENARIO,
            lanes=256,
            per_agent=True,
            autoreset_mode="SameStep",
            seed=2,
            fire={"max_steps": 10},
            **talker.SHAPES,
        )
        self.rng = np.random.default_rng(1)
        inputs, outputs = spaces.Box(-1, 1, (talker.FEATURES,)), spaces.Box(-1, 1, (4,))
        super().__init__(self.env.num_envs, inputs, outputs)

    def reset(self) -> Any:
        self.seen, _ = self.env.reset()
        return talker.features(self.seen)

    def step_async(self, outputs: Any) -> None:
        chance = self.rng.uniform(-1, 1, (self.num_envs, 2))
        self.actions = talker.actions(self.seen, outputs, chance)

    def step_wait(self) -> Any:
        self.seen, rewards, terminated, truncated, _ = self.env.step(self.actions)
        return talker.features(self.seen), rewards, terminated | truncated, [{}] * self.num_envs

    def get_attr(self, name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.env, name, None)] * self.num_envs

    def close(self) -> None:
        self.env.close()

    set_attr = env_method = env_is_wrapped = None


def report(model: PPO) -> None:
    """On other trials than the training's."""
    layers = [model.policy.log_std, *model.policy.mlp_extractor.policy_net.parameters()]
    layers += model.policy.action_net.parameters()
    np.savez("weights.npz", *(layer.detach().numpy() for layer in layers))
    result = muster.sweep(
        SCENARIO, {"radio.model": ["all", "none"]}, code={"weights": "weights.npz"}
    )
    for cell in result.cells:
        print(
            f"radio {cell['radio.model']}: damage {cell['mean']:.1f} "
            f"({cell['low']:.1f} to {cell['high']:.1f}), {cell['unfinished']} unfinished"
        )


def main() -> None:
    torch.set_num_threads(1)
    team = VecNormalize(Team(), norm_obs=False, gamma=0.7)
    # The usual start says almost nothing, and so gives a listener nothing to learn from.
    network = {"net_arch": [32], "log_std_init": -1, "ortho_init": False}
    model = PPO("MlpPolicy", team, n_steps=16, batch_size=2048, n_epochs=4, gamma=0.7,
                learning_rate=5e-3, policy_kwargs=network, seed=1, device="cpu")  # fmt: skip
    model.learn(AGENT_STEPS)
    report(model)


if __name__ == "__main__":
    main()
