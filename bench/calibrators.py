"""Compares `lagfair calibrate` with three other methods, on games with known answers.

    bench/run calibrators

Prints each method's worst true parity error over 0-250 ms, as a median over seeds.
"""

import json
import math
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from typing import NamedTuple

# A round's standard deviation, as a share of its mean in local play.
NOISE = 0.14
# The standard deviation of the logarithm of players' skill.
PLAYER_SPREAD = 0.25
# The largest factor that the games allow.
MAX_FACTOR = 6.0
LATENCIES_MS = [50, 100, 150, 200, 250]
SEEDS = 21
# In the hit-rate games, a round has this many shots, and a typical player hits this share locally.
SHOTS = 40
LOCAL_HIT_RATE = 0.5

# Pairs of a latency in ms and a factor, joined by straight lines.
Curve = list[tuple[float, float]]


class Game(NamedTuple):
    """A made-up game."""

    # A key of SHAPES or of HIT_RATES.
    shape: str
    # A key of NOISES. A hit-rate game ignores it, because its shots have noise of their own.
    noise: str


# The mean score, as a ratio to local play, at a latency in ms and a factor.
SHAPES: dict[str, Callable[[float, float], float]] = {
    "straight": lambda ms, f: math.tanh(0.8 * f / (1 + ms / 95)) / math.tanh(0.8),
    "exponential": lambda ms, f: (f / math.exp(ms / 190)) ** 0.8,
    "quadratic": lambda ms, f: 2 / (1 + ((1 + ms / 300 + (ms / 200) ** 2) / f) ** 1.5),
    "levelling": lambda ms, f: (f / (1 + 1.8 * (1 - math.exp(-ms / 90)))) ** 0.55,
    "additive": lambda ms, f: 1 - ms / 520 + 0.9 * (1 - 1 / f),
    "late onset": lambda ms, f: (f / (1 + max(0.0, ms - 55) / 110)) ** 0.65,
}
# The chance of a hit at a latency in ms and a factor, for a player of some skill. Harm starts slowly.
HIT_RATES: dict[str, Callable[[float, float, float], float]] = {
    "hits, widening spread": lambda ms, f, skill: (
        1 - (1 - LOCAL_HIT_RATE) ** (skill * f**2 / (1 + (ms / 130) ** 2))
    ),
    "hits, late harm": lambda ms, f, skill: (
        1 / (1 + (1 / LOCAL_HIT_RATE - 1) * ((1 + (ms / 170) ** 1.7) / f) ** 2.2 / skill)
    ),
}
# Twenty evenly spaced quantiles of skill, which stand for the whole population.
SKILLS = [
    math.exp(statistics.NormalDist(0, PLAYER_SPREAD).inv_cdf(n / 20 + 0.025)) for n in range(20)
]
# Each of these draws a round's score around its mean.
NOISES: dict[str, Callable[[random.Random, float], float]] = {
    "normal": lambda rng, mean: mean + rng.gauss(0, NOISE),
    "skewed": lambda rng, mean: mean * rng.lognormvariate(-(NOISE**2) / 2, NOISE),
    "outliers": lambda rng, mean: mean * rng.gauss(1, NOISE * (3 if rng.random() < 0.05 else 0.76)),
}


def play(game: Game, seed: int, player: int, ms: float, factor: float) -> float:
    """Returns one round's score.

    Its noise depends on the whole trial, so sharing a seed cancels none of it.
    """
    skill = random.Random(player).lognormvariate(0, PLAYER_SPREAD)
    rng = random.Random(hash((seed, player, ms, factor)))
    if game.shape in HIT_RATES:
        chance = HIT_RATES[game.shape](ms, factor, skill)
        return sum(rng.random() < chance for _ in range(SHOTS))
    return NOISES[game.noise](rng, skill * SHAPES[game.shape](ms, factor))


def true_ratio(shape: str, ms: float, factor: float) -> float:
    """Returns the exact mean score, as a ratio to local play."""
    if shape in SHAPES:
        return SHAPES[shape](ms, factor)
    hit_rate = HIT_RATES[shape]
    helped = sum(hit_rate(ms, factor, skill) for skill in SKILLS)
    local = sum(hit_rate(0, 1, skill) for skill in SKILLS)
    return helped / local


def serve(game: Game) -> None:
    """Answers the trial protocol on standard input and output, for `lagfair calibrate --exec`."""
    size = {"name": "size", "easier": "larger", "min": 1, "max": MAX_FACTOR}
    score = {"name": "points", "better": "higher"}
    print(json.dumps({"game": game.shape, "attributes": [size], "score": score}), flush=True)
    for line in sys.stdin:
        trial = json.loads(line)
        factor = trial["scales"]["size"]
        points = play(game, trial["seed"], trial["player"], trial["latency_ms"], factor)
        print(json.dumps({"id": trial["id"], "score": points}), flush=True)


def lagfair(game: Game, seed: int, budget: int) -> Curve:
    """Calibrates with the `lagfair` command, which runs this file again as the game."""
    command = shlex.join([sys.executable, "-S", __file__, "--serve", *game])
    with tempfile.TemporaryDirectory() as out:
        options = f"--seed {seed} --budget {budget} --check 0 --jobs 1 --out {out}".split()
        subprocess.run(
            [sys.argv[1], "calibrate", "--exec", command, *options], check=True, capture_output=True
        )
        with open(f"{out}/profile.toml", "rb") as profile:
            points = tomllib.load(profile)["group"][0]["curve"]["points"]
        return [(ms, factor) for ms, factor in points]


def error_measurer(game: Game, seed: int, budget: int, steps: int) -> Callable[[int, float], float]:
    """Returns a function that measures the parity error at a latency and a factor.

    The budget covers `steps` measurements at each latency. Like Lagfair, the other methods get to
    compare players with themselves: one panel of players plays every step, and also plays locally
    for a fifth of the budget.
    """
    rng = random.Random(seed)
    panel_size = budget * 4 // 5 // len(LATENCIES_MS) // steps
    panel = [rng.getrandbits(31) for _ in range(panel_size)]

    def mean_score(ms: int, factor: float, repeats: int) -> float:
        scores = (play(game, rng.getrandbits(31), player, ms, factor) for player in panel * repeats)
        return statistics.fmean(scores)

    local = mean_score(0, 1.0, budget // 5 // len(panel))
    return lambda ms, factor: mean_score(ms, factor, 1) / local - 1


def bisection(game: Game, seed: int, budget: int) -> Curve:
    """Calibrates each latency by bisecting the logarithm of the factor."""
    steps = 5 if budget <= 1000 else 8
    measure_error = error_measurer(game, seed, budget, steps)

    def solve(ms: int) -> float:
        low = 1.0
        high = MAX_FACTOR
        for _ in range(steps):
            middle = math.sqrt(low * high)
            if measure_error(ms, middle) < 0:
                low = middle
            else:
                high = middle
        return math.sqrt(low * high)

    return [(0, 1), *((ms, solve(ms)) for ms in LATENCIES_MS)]


def tpe(game: Game, seed: int, budget: int) -> Curve:
    """Calibrates each latency with Optuna's tree-structured Parzen estimator."""
    # The import is here so that the process that serves a game does not need Optuna.
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    steps = 20 if budget <= 1000 else 40
    measure_error = error_measurer(game, seed, budget, steps)

    def solve(ms: int) -> float:
        def objective(trial: optuna.Trial) -> float:
            factor = trial.suggest_float("f", 1, MAX_FACTOR, log=True)
            return abs(measure_error(ms, factor))

        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed + ms))
        study.optimize(objective, steps)
        return float(study.best_params["f"])

    return [(0, 1), *((ms, solve(ms)) for ms in LATENCIES_MS)]


def gp(game: Game, seed: int, budget: int) -> Curve:
    """Calibrates all latencies at once with a Gaussian process: see `level_set.py`."""
    import level_set

    return level_set.search(partial(play, game), seed, budget, LATENCIES_MS[-1], MAX_FACTOR)


# Finds a curve, given a game, a seed and a budget of rounds. The function's name heads its column.
Method = Callable[[Game, int, int], Curve]
# Each column's method and budget. An exact Gaussian process takes time in proportion to the cube of
# its rounds, so it is not run with the large budget.
METHODS: list[tuple[Method, int]] = [
    (lagfair, 500),
    *((method, 1000) for method in (lagfair, gp, bisection, tpe)),
    *((method, 32_000) for method in (lagfair, bisection, tpe)),
]


def worst_error(method: Method, game: Game, seed: int, budget: int) -> float:
    """Calibrates once, and returns the largest true parity error at any whole latency."""
    errors = []
    for (start_ms, low), (end_ms, high) in pairwise(method(game, seed, budget)):
        for ms in range(int(start_ms), int(end_ms) + 1):
            factor = low + (high - low) * (ms - start_ms) / (end_ms - start_ms)
            errors.append(abs(true_ratio(game.shape, ms, factor) - 1))
    return max(errors)


def print_row(cells: list[str]) -> None:
    """Prints one row of a Markdown table."""
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    print_row(["Game", *(f"{method.__name__}, {budget:,}" for method, budget in METHODS)])
    # The pool already uses every core.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    started = time.monotonic()
    with ProcessPoolExecutor() as pool:
        for shape in [*SHAPES, *HIT_RATES]:
            # The seeds take the kinds of noise in turn.
            games = [Game(shape, list(NOISES)[seed % len(NOISES)]) for seed in range(SEEDS)]
            medians = []
            for method, budget in METHODS:
                runs = [
                    pool.submit(worst_error, method, game, seed, budget)
                    for seed, game in enumerate(games)
                ]
                medians.append(statistics.median(run.result() for run in runs))
            print_row([shape, *(f"{median:.1%}" for median in medians)])
    print(f"{time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve(Game(shape=sys.argv[2], noise=sys.argv[3]))
    else:
        main()
