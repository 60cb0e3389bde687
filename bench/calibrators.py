"""Sets `lagfair calibrate` beside three peers, on games with known answers.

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

NOISE = 0.14
PLAYER_SPREAD = 0.25
LIMIT = 6.0
LATENCIES_MS = [50, 100, 150, 200, 250]
SEEDS = 21
# In the hit-rate games, a round has this many shots, and a typical player hits this share locally.
SHOTS = 40
LOCAL_HIT_RATE = 0.5

Curve = list[tuple[float, float]]
Game = tuple[str, str]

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
SKILLS = [
    math.exp(statistics.NormalDist(0, PLAYER_SPREAD).inv_cdf(n / 20 + 0.025)) for n in range(20)
]
NOISES: dict[str, Callable[[random.Random, float], float]] = {
    "normal": lambda rng, mean: mean + rng.gauss(0, NOISE),
    "skewed": lambda rng, mean: mean * rng.lognormvariate(-(NOISE**2) / 2, NOISE),
    "outliers": lambda rng, mean: mean * rng.gauss(1, NOISE * (3 if rng.random() < 0.05 else 0.76)),
}


def play(game: Game, seed: int, player: int, ms: float, factor: float) -> float:
    """One round. Its noise depends on the whole trial, so sharing a seed cancels none of it."""
    skill = random.Random(player).lognormvariate(0, PLAYER_SPREAD)
    rng = random.Random(hash((seed, player, ms, factor)))
    if game[0] in HIT_RATES:
        chance = HIT_RATES[game[0]](ms, factor, skill)
        return sum(rng.random() < chance for _ in range(SHOTS))
    return NOISES[game[1]](rng, skill * SHAPES[game[0]](ms, factor))


def true_ratio(name: str, ms: float, factor: float) -> float:
    if name in SHAPES:
        return SHAPES[name](ms, factor)
    rate = HIT_RATES[name]
    return sum(rate(ms, factor, s) for s in SKILLS) / sum(rate(0, 1, s) for s in SKILLS)


def serve(game: Game) -> None:
    size = {"name": "size", "easier": "larger", "min": 1, "max": LIMIT}
    score = {"name": "points", "better": "higher"}
    print(json.dumps({"game": game[0], "attributes": [size], "score": score}), flush=True)
    for line in sys.stdin:
        trial = json.loads(line)
        factor = trial["scales"]["size"]
        points = play(game, trial["seed"], trial["player"], trial["latency_ms"], factor)
        print(json.dumps({"id": trial["id"], "score": points}), flush=True)


def lagfair(game: Game, seed: int, budget: int) -> Curve:
    command = shlex.join([sys.executable, "-S", __file__, "--serve", *game])
    with tempfile.TemporaryDirectory() as out:
        options = f"--seed {seed} --budget {budget} --check 0 --jobs 1 --out {out}".split()
        subprocess.run(
            [sys.argv[1], "calibrate", "--exec", command, *options], check=True, capture_output=True
        )
        with open(f"{out}/profile.toml", "rb") as profile:
            return [(ms, f) for ms, f in tomllib.load(profile)["group"][0]["curve"]["points"]]


def gap_meter(game: Game, seed: int, budget: int, steps: int) -> Callable[[int, float], float]:
    """Measures the gap to local play. The peers also get to compare players with themselves: one
    panel plays every step, and plays locally for a fifth of the budget."""
    rng = random.Random(seed)
    panel = [rng.getrandbits(31) for _ in range(budget * 4 // 5 // len(LATENCIES_MS) // steps)]

    def mean(ms: int, factor: float, repeats: int) -> float:
        rounds = (play(game, rng.getrandbits(31), who, ms, factor) for who in panel * repeats)
        return statistics.fmean(rounds)

    local = mean(0, 1.0, budget // 5 // len(panel))
    return lambda ms, factor: mean(ms, factor, 1) / local - 1


def bisection(game: Game, seed: int, budget: int) -> Curve:
    steps = 5 if budget <= 1000 else 8
    gap = gap_meter(game, seed, budget, steps)

    def solve(ms: int) -> float:
        low, high = 1.0, LIMIT
        for _ in range(steps):
            middle = math.sqrt(low * high)
            low, high = (middle, high) if gap(ms, middle) < 0 else (low, middle)
        return math.sqrt(low * high)

    return [(0, 1), *((ms, solve(ms)) for ms in LATENCIES_MS)]


def tpe(game: Game, seed: int, budget: int) -> Curve:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    steps = 20 if budget <= 1000 else 40
    gap = gap_meter(game, seed, budget, steps)

    def solve(ms: int) -> float:
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed + ms))
        study.optimize(lambda t: abs(gap(ms, t.suggest_float("f", 1, LIMIT, log=True))), steps)
        return float(study.best_params["f"])

    return [(0, 1), *((ms, solve(ms)) for ms in LATENCIES_MS)]


def gp(game: Game, seed: int, budget: int) -> Curve:
    import level_set

    return level_set.search(partial(play, game), seed, budget, LATENCIES_MS[-1], LIMIT)


Method = Callable[[Game, int, int], Curve]
# An exact Gaussian process takes time in the cube of its rounds, so it sits out the large budget.
METHODS: list[tuple[Method, int]] = [
    (lagfair, 500),
    *((method, 1000) for method in (lagfair, gp, bisection, tpe)),
    *((method, 32_000) for method in (lagfair, bisection, tpe)),
]


def worst_error(method: Method, game: Game, seed: int, budget: int) -> float:
    return max(
        abs(true_ratio(game[0], ms, low + (high - low) * (ms - start) / (end - start)) - 1)
        for (start, low), (end, high) in pairwise(method(game, seed, budget))
        for ms in range(int(start), int(end) + 1)
    )


def main() -> None:
    print("| Game | " + " | ".join(f"{m.__name__}, {budget:,}" for m, budget in METHODS) + " |")
    # The pool already uses every core.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    started = time.monotonic()
    with ProcessPoolExecutor() as pool:
        for shape in [*SHAPES, *HIT_RATES]:
            medians = []
            for method, budget in METHODS:
                # The seeds take the kinds of noise in turn.
                games = [(shape, list(NOISES)[seed % len(NOISES)]) for seed in range(SEEDS)]
                runs = [pool.submit(worst_error, method, g, s, budget) for s, g in enumerate(games)]
                medians.append(statistics.median(run.result() for run in runs))
            print(f"| {shape} | " + " | ".join(f"{m:.1%}" for m in medians) + " |", flush=True)
    print(f"{time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve((sys.argv[2], sys.argv[3]))
    else:
        main()
