"""Runs Gymnasium's own checks on the installed packages."""

import warnings

import connect4
import duel
import numpy as np
from gymnasium.utils.env_checker import check_env

warnings.simplefilter("error")
for game in (connect4, duel):
    assert "site-packages" in game.__file__
    check_env(game.gym_env(seat=1, bot="mcts:20"), skip_render_check=True)
    many = game.gym_vector_env(8)
    seen, info = many.reset(seed=1)
    ended = 0
    for _ in range(100):
        seen, rewards, done, _, info = many.step(info["action_mask"].argmax(axis=1))
        assert many.observation_space.contains(seen) and not np.any(rewards[~done]) and not info["illegal"].any()
        ended += done.sum()
    assert ended > 8
    turns = game.env()
    assert turns.observation_space(turns.agent_selection).contains(turns.last()[0])
print("both pass")
