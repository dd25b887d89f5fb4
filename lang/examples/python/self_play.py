"""Teaches a small network Connect Four by self-play, with NumPy alone, and then tries it against `random`.

    relc build ../connect4.rel --emit=python -o games/connect4
    PYTHONPATH=games python3 self_play.py
"""

import importlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]

WORLDS, HIDDEN, ROUNDS, STEPS, RATE, SQUARES = 256, 64, 800, 12, 0.006, 42
CURIOSITY = 0.01  # Draws the odds toward even, so that no move is given up too soon.
connect4 = importlib.import_module("connect4")
dice = np.random.default_rng(0)


class Policy:
    """One hidden layer, trained by REINFORCE with Adam."""

    def __init__(self, features: int, actions: int) -> None:
        self.weights = [
            (dice.normal(size=shape) * 0.1).astype(np.float32) for shape in ((features, HIDDEN), (HIDDEN, actions))
        ]
        self.means = [np.zeros_like(layer) for layer in self.weights]
        self.squares = [np.zeros_like(layer) for layer in self.weights]

    def think(self, seen: Floats, masks: Floats) -> tuple[Floats, Floats]:
        hidden = np.maximum(seen @ self.weights[0], 0)
        scores = np.where(masks, hidden @ self.weights[1], -np.inf)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return hidden, odds / odds.sum(axis=1, keepdims=True)

    def learn(self, rate: float, seen: Floats, masks: Floats, actions: Floats, payoffs: Floats) -> None:
        hidden, odds = self.think(seen, masks)
        pull = (np.eye(odds.shape[1], dtype=np.float32)[actions] - odds) * payoffs[:, None]
        pull += CURIOSITY * (masks / masks.sum(axis=1, keepdims=True, dtype=np.float32) - odds)
        slopes = [seen.T @ ((pull @ self.weights[1].T) * (hidden > 0)), hidden.T @ pull]
        for layer, mean, square, slope in zip(self.weights, self.means, self.squares, slopes):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer += rate * mean / (np.sqrt(square) + 1e-8)


def discs(batch: Any) -> Floats:
    """The mover's discs and then the other's, so that both seats learn as one."""
    board = batch.observations[:, : 3 * SQUARES].reshape(-1, SQUARES, 3)
    worlds = np.arange(len(board))
    return np.hstack([board[worlds, :, 1 + batch.players], board[worlds, :, 2 - batch.players]])


def train() -> Policy:
    batch = connect4.Batch(WORLDS, seed=1)
    policy = Policy(2 * SQUARES, batch.masks.shape[1])
    worlds = np.arange(WORLDS)
    for rate in np.linspace(RATE, 0, ROUNDS):
        steps = []
        for _ in range(STEPS):
            seen, masks, players = discs(batch), batch.masks.copy(), batch.players.copy()
            noise = dice.exponential(size=masks.shape)
            # Some moves are random, to show the network boards that it would not make. It does not learn from those.
            is_own = dice.random(WORLDS) > 0.4
            actions = (np.where(is_own[:, None], policy.think(seen, masks)[1], masks) / noise).argmax(axis=1)
            rewards, done = batch.step(actions)
            steps.append((seen, masks, actions, players, rewards.copy(), done.copy(), is_own))
        # Each move is paid what its player wins in the end, less for each move that lies between.
        to_come = np.zeros((WORLDS, 2), np.float32)
        lessons = []
        for seen, masks, actions, players, rewards, done, is_own in reversed(steps):
            to_come = np.where(done[:, None], rewards, 0.7 * to_come)
            lessons.append([column[is_own] for column in (seen, masks, actions, to_come[worlds, players])])
        policy.learn(rate, *(np.concatenate(column) for column in zip(*lessons)))
    return policy


def share_won(policy: Policy, seat: int) -> float:
    batch = connect4.Batch(1000, seed=2, seat=seat, bot="random")
    wins = games = 0
    for _ in range(50):
        rewards, done = batch.step(policy.think(discs(batch), batch.masks)[1].argmax(axis=1))
        wins += int((rewards[:, seat] > 0).sum())
        games += int(done.sum())
    return wins / games


if __name__ == "__main__":
    trained = train()
    for name, index in (("red", 0), ("yellow", 1)):
        print(f"as {name}, it wins {share_won(trained, index):.0%} of its games against random")
