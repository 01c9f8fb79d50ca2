"""The domain whose world is any PettingZoo environment. docs/pettingzoo.md describes it."""
