"""A game behind PettingZoo's AEC interface. Only its spaces need Gymnasium."""

from collections.abc import Iterator
from typing import Any, Optional

import numpy as np

from .batch import Batch


class Environment:
    """The agents are the seats, by name. An observation has an "observation" and an "action_mask"."""

    def __init__(self, batch: Batch[Any], name: str) -> None:
        self._batch = batch
        self._seeds = np.random.default_rng()
        self._spaces: dict[str, tuple[Any, Any]] = {}
        self.metadata = {"name": name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode = "ansi"
        self.possible_agents = list(batch._owner._game.seats or ["player"])
        self.reset()

    @property
    def unwrapped(self) -> "Environment":
        return self

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    def _spaces_of(self, agent: str) -> tuple[Any, Any]:
        from .gym import agent_spaces

        if agent not in self._spaces:
            self._spaces[agent] = agent_spaces(self._batch)
        return self._spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self._spaces_of(agent)[0]

    def action_space(self, agent: str) -> Any:
        return self._spaces_of(agent)[1]

    def reset(self, seed: Optional[int] = None, options: Optional[dict[str, Any]] = None) -> None:
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        self._batch.reset(int(self._seeds.integers(2**63)))
        self.agents = list(self.possible_agents)
        self.agent_selection: str = self.agents[self._batch.players[0]]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        mask = self._batch.masks[0] & (self._batch.players[0] == seat)
        return {"observation": self._batch.observe(0, seat), "action_mask": mask.astype(np.int8)}

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        agent = self.agent_selection
        seen = self.observe(agent) if observe else None
        return seen, self._cumulative_rewards[agent], self.terminations[agent], False, self.infos[agent]

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        while self.agents and max_iter > 0:
            max_iter -= 1
            yield self.agent_selection

    def step(self, action: Optional[int]) -> None:
        """Once the game is over, each agent in turn steps with None, and leaves."""
        agent = self.agent_selection
        if not self.agents:
            raise ValueError("the game is over; call `reset`")
        if self.terminations[agent] != (action is None):
            raise ValueError("an action must be None when the game is over, and only then")
        if action is None:
            self.agents.remove(agent)
            del self._cumulative_rewards[agent], self.terminations[agent], self.truncations[agent], self.infos[agent]
            self.rewards = dict.fromkeys(self.agents, 0.0)
            self.agent_selection = self.agents[0] if self.agents else agent
            return
        rewards, done = self._batch.step([action])
        self.rewards = dict(zip(self.agents, rewards[0].tolist()))
        self._cumulative_rewards = dict(self.rewards)  # Nothing is paid before the end.
        self.terminations = dict.fromkeys(self.agents, bool(done[0]))
        self.agent_selection = self.agents[self._batch.players[0]]

    def render(self) -> str:
        return str(self._batch.world(0).console(":dump"))

    def close(self) -> None:
        """There is nothing to let go of."""
