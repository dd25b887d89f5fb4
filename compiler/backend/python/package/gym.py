"""A game behind Gymnasium's interfaces, with bots in the other seats."""

# mypy: disable-error-code="import", allow-subclassing-any

from typing import Any, Optional

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .batch import Batch


def observation_space(batch: Batch[Any]) -> Any:
    largest = float(np.finfo(np.float32).max)
    return spaces.Box(-largest, largest, batch.observations.shape[1:], np.float32)


def agent_spaces(batch: Batch[Any]) -> tuple[Any, Any]:
    columns = batch.masks.shape[1]
    seen = {"observation": observation_space(batch), "action_mask": spaces.Box(0, 1, (columns,), np.int8)}
    return spaces.Dict(seen), spaces.Discrete(columns)


def step_legally(batch: Batch[Any], actions: Any) -> tuple[NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_]]:
    """Gymnasium lets an agent pick any action of the space. One outside the mask stands for the first inside it."""
    given = np.asarray(actions)
    if (
        given.dtype.kind not in "iu"
        or given.shape != (len(batch),)
        or given.min() < 0
        or given.max() >= batch.masks.shape[1]
    ):
        raise ValueError(f"{actions!r} is not in the action space")
    illegal = ~batch.masks[np.arange(len(batch)), given]
    return (*batch.step(np.where(illegal, batch.masks.argmax(axis=1), given.astype(np.int64))), illegal)


class GymEnvironment(gymnasium.Env[NDArray[np.float32], Any]):
    """The info has the "action_mask", and whether the last action was "illegal"."""

    def __init__(self, batch: Batch[Any], seat: int) -> None:
        self._batch, self._seat = batch, seat
        self.observation_space = observation_space(batch)
        self.action_space = spaces.Discrete(batch.masks.shape[1])

    def action_masks(self) -> NDArray[np.bool_]:
        return np.array(self._batch.masks[0])

    def reset(
        self, *, seed: Optional[int] = None, options: Optional[dict[str, Any]] = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        self._batch.reset(int(self.np_random.integers(2**63)))
        return self._batch.observations[0].copy(), {"action_mask": self.action_masks().astype(np.int8)}

    def step(self, action: Any) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        rewards, done, illegal = step_legally(self._batch, [action])
        info = {"action_mask": self.action_masks().astype(np.int8), "illegal": bool(illegal[0])}
        return self._batch.observe(0, self._seat), float(rewards[0, self._seat]), bool(done[0]), False, info


class GymVectorEnvironment(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """A world that ends starts again in the same step."""

    def __init__(self, batch: Batch[Any], seat: int) -> None:
        self._batch, self._seat = batch, seat
        self.num_envs = len(batch)
        self.metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.SAME_STEP}
        self.single_observation_space = observation_space(batch)
        self.single_action_space = spaces.Discrete(batch.masks.shape[1])
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: Optional[int] = None, options: Optional[dict[str, Any]] = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._batch.reset(int(self.np_random.integers(2**63)))
        return self._batch.observations.copy(), {"action_mask": self._batch.masks.astype(np.int8)}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        rewards, done, illegal = step_legally(self._batch, actions)
        info = {"action_mask": self._batch.masks.astype(np.int8), "illegal": illegal}
        return self._batch.observations.copy(), rewards[:, self._seat].copy(), done.copy(), np.zeros_like(done), info
