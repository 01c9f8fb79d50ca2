"""Trains one network for all rovers with Stable-Baselines3's PPO, and scores it as processes.

pip install stable-baselines3
python train.py
"""

from pathlib import Path
from typing import Any

import muster
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize
from trained import Trained, features

STEPS = 300  # Of a trial.
ROUNDS = 4


class Team(VecEnv):  # type: ignore[misc]
    """Shows each rover of each lane to the learner as an environment of its own."""

    def __init__(self, env: muster.VectorEnv) -> None:
        self.env = env
        self.team = len(env.agents)
        super().__init__(
            env.lanes * self.team, env.single_observation_space, env.single_action_space
        )

    def reset(self) -> Any:
        return self.flat(self.env.reset()[0])

    def step_async(self, actions: Any) -> None:
        self.actions = actions.reshape(self.env.lanes, self.team, -1)

    def step_wait(self) -> Any:
        observations, rewards, _, truncated, info = self.env.step(self.actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if "lanes" in info:  # Rover trials all end together.
            finals = self.flat(info["final_observations"])
            infos = [{"terminal_observation": last, "TimeLimit.truncated": True} for last in finals]
        return self.flat(observations), rewards.ravel(), truncated.repeat(self.team), infos

    def flat(self, observations: Any) -> Any:
        return features(observations).reshape(self.num_envs, -1)

    def get_attr(self, name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.env, name, None)] * self.num_envs

    def close(self) -> None:
        pass

    set_attr = env_method = env_is_wrapped = None


def score(model: PPO) -> str:
    """On other seeds than the training's."""
    layers = [*model.policy.mlp_extractor.policy_net.parameters()]
    layers += model.policy.action_net.parameters()
    np.savez("weights.npz", *(layer.detach().numpy() for layer in layers))
    summary = muster.run(
        "rover",
        policy=Trained,
        code={"weights": Path("weights.npz")},
        rover={"steps": STEPS},
        trials=32,
        seed=2,
    ).summary
    return "{:.3f} ({:.3f} to {:.3f})".format(summary["mean"], *summary["ci95"])


def main() -> None:
    torch.set_num_threads(1)
    env = muster.vector_env("rover", lanes=8, seed=1, rover={"steps": STEPS, "reward": "D"})
    team = VecNormalize(Team(env), norm_obs=False, gamma=0.9)
    model = PPO("MlpPolicy", team, n_steps=50, batch_size=1000, n_epochs=4, gamma=0.9,
                learning_rate=2e-3, seed=1, device="cpu")  # fmt: skip
    print(f"untrained: score {score(model)}")
    for _ in range(ROUNDS):
        model.learn(STEPS * team.num_envs, reset_num_timesteps=False)
        print(f"after {model.num_timesteps:,} agent-steps: score {score(model)}")


if __name__ == "__main__":
    main()
