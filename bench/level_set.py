"""Gaussian-process level-set search, the method of tools such as AEPsych, as a peer for Lagfair.

The logarithm of the score is a Gaussian process over latency and help, plus a level for each
player. Each new round goes where the straddle heuristic (Bryan et al. 2005) is highest, which is
where the surface is both uncertain and close to local play. As in Lagfair, every player plays one
local round and five others.
"""

import math
import random
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize

# A NumPy array.
Array = Any
# Plays one round, given its seed, player, latency in ms and factor.
Play = Callable[[int, int, float, float], float]

HELPED_PER_PLAYER = 5
# Rounds are chosen in this many batches, each from what the earlier ones showed.
STAGES = 10
# The first stage is a random survey. The hyperparameters are fitted again after these stages.
REFIT_STAGES = (0, 2, 5, STAGES - 1)
# The straddle heuristic weighs the standard deviation by this, as in a 95% interval.
STRADDLE = 1.96
# The latencies of the returned curve, as shares of the highest one.
LATENCIES = np.linspace(0, 1, 26)
# The point of local play: no latency and no help.
LOCAL = np.zeros((1, 2))

# Where each hyperparameter lies in the optimiser's vector. The vector holds their logarithms.
LENGTH_SCALES = slice(0, 2)
SIGNAL = 2
PLAYER_SPREAD = 3
NOISE = 4


def variance(parameters: Array, index: int) -> float:
    """Returns the square of the standard deviation whose logarithm is at `index`."""
    return math.exp(2 * parameters[index])


def matern(a: Array, b: Array, parameters: Array) -> Array:
    """Returns the Matern 5/2 covariance of two sets of points, with a length scale for each axis."""
    scale = np.exp(parameters[LENGTH_SCALES])
    offsets = a[:, None, :] / scale - b[None, :, :] / scale
    distance = math.sqrt(5) * np.sqrt((offsets**2).sum(axis=2))
    return variance(parameters, SIGNAL) * (1 + distance + distance**2 / 3) * np.exp(-distance)


class Model:
    """The rounds so far, and the Gaussian process that is fitted to them.

    A point is a pair of a latency and the logarithm of a factor, each scaled from 0 to 1.
    """

    def __init__(self) -> None:
        self.points: list[tuple[float, float]] = []
        self.players: list[int] = []
        self.scores: list[float] = []
        # The logarithms of two length scales, the signal, the players' spread and the noise.
        self.parameters = np.log([1.0, 1.0, 1.0, 0.3, 0.2])

    def decompose(self, parameters: Array) -> tuple[Array, Array]:
        """Returns the Cholesky factor of the rounds' covariance, and their centred log scores."""
        points = np.array(self.points)
        players = np.array(self.players)
        covariance = matern(points, points, parameters)
        covariance += variance(parameters, PLAYER_SPREAD) * (players[:, None] == players[None, :])
        covariance += variance(parameters, NOISE) * np.eye(len(points))
        scores = np.array(self.scores)
        # The floor keeps a score of zero from having an infinite logarithm.
        logs = np.log(np.maximum(scores, scores.mean() / 20))
        return cho_factor(covariance, lower=True), logs - logs.mean()

    def refit(self) -> None:
        """Sets the hyperparameters to those that maximise the marginal likelihood."""

        def cost(parameters: Array) -> float:
            cholesky, logs = self.decompose(parameters)
            return float(logs @ cho_solve(cholesky, logs) / 2 + np.log(np.diag(cholesky[0])).sum())

        bounds = [(-3.0, 3.0)] * 3 + [(-5.0, 1.0)] * 2
        options = {"maxiter": 12}
        self.parameters = minimize(cost, self.parameters, bounds=bounds, options=options).x

    def against_local(self, grid: Array) -> tuple[Array, Array]:
        """Returns the mean and the covariance of each point's difference from local play."""
        cholesky, logs = self.decompose(self.parameters)
        points = np.array(self.points)
        cross = matern(grid, points, self.parameters) - matern(LOCAL, points, self.parameters)
        to_local = matern(grid, LOCAL, self.parameters)
        prior = matern(grid, grid, self.parameters) - to_local - to_local.T
        prior += variance(self.parameters, SIGNAL)
        mean = cross @ cho_solve(cholesky, logs)
        covariance = prior - cross @ cho_solve(cholesky, cross.T)
        return mean, covariance

    def choose(self, grid: Array, count: int) -> list[Array]:
        """Picks a batch greedily, lowering the variance after each pick as if it were played."""
        mean, covariance = self.against_local(grid)
        noise = variance(self.parameters, NOISE)
        chosen = []
        for _ in range(count):
            spread = np.sqrt(np.maximum(np.diag(covariance), 0))
            best = int(np.argmax(STRADDLE * spread - np.abs(mean)))
            chosen.append(grid[best])
            column = covariance[:, best].copy()
            covariance -= np.outer(column, column / (column[best] + noise))
        return chosen

    def crossings(self, latencies: Array) -> list[float]:
        """Returns, for each latency, the least help at which the mean is back at local play."""
        cholesky, logs = self.decompose(self.parameters)
        weights = cho_solve(cholesky, logs)
        points = np.array(self.points)
        local = matern(LOCAL, points, self.parameters) @ weights
        helps = np.linspace(0, 1, 101)
        found = []
        for latency in latencies:
            line = np.column_stack([np.full_like(helps, latency), helps])
            mean = matern(line, points, self.parameters) @ weights - local
            found.append(float(np.interp(0, np.maximum.accumulate(mean), helps)))
        return found


def search(
    play: Play, seed: int, budget: int, top_ms: float, limit: float
) -> list[tuple[float, float]]:
    """Returns the factor that restores the local score at 26 latencies."""
    rng = random.Random(seed)
    model = Model()
    players = budget // (HELPED_PER_PLAYER + 1)
    for stage in range(STAGES):
        new_players = players * (stage + 1) // STAGES - players * stage // STAGES
        count = new_players * HELPED_PER_PLAYER
        points = [(rng.random(), rng.random()) for _ in range(count)]
        if stage > 0:
            # The candidates lie around the present curve, as an optimiser's would.
            curve = zip(LATENCIES[1:], model.crossings(LATENCIES[1:]), strict=True)
            around = [
                (latency, share + rng.gauss(0, 0.04)) for latency, share in curve for _ in range(12)
            ]
            anywhere = [(rng.random(), rng.random()) for _ in range(100)]
            grid = np.clip(np.array(around + anywhere), 0, 1)
            points = sorted((latency, share) for latency, share in model.choose(grid, count))
        # The points are dealt out in turn, so that each player gets a spread of latencies.
        for first in range(new_players):
            player = rng.getrandbits(31)
            for latency, share in [(0.0, 0.0), *points[first::new_players]]:
                model.points.append((latency, share))
                model.players.append(player)
                factor = limit**share
                model.scores.append(play(rng.getrandbits(31), player, latency * top_ms, factor))
        if stage in REFIT_STAGES:
            model.refit()

    # Help never falls as latency rises.
    shares = np.maximum.accumulate([0.0, *model.crossings(LATENCIES[1:])])
    curve = zip(LATENCIES, shares, strict=True)
    return [(latency * top_ms, limit**share) for latency, share in curve]
