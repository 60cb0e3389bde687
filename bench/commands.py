"""Times each command that ends by itself, on an input of the usual size and on one ten times as
large. Usage: commands.py LAGFAIR [WORD], to run only those with that word in their name."""

import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

DARTS = Path(__file__).resolve().parent.parent / "examples" / "darts.py"
LATENCIES_MS = [0, 35, 70, 140]
# A calibration that exits with this status still did all of its work.
CHECK_FAILED = 3


def write(name: str, head: str, lines: Iterable[str]) -> str:
    with open(name, "w") as file:
        file.write(head + "\n")
        file.writelines(line + "\n" for line in lines)
    return name


def profile(groups: int) -> str:
    group = "[[group]]\nname = 'g{}'\ncurve.points = [[40, 1.1], [90, 1.4], [200, 2]]"
    return write("profile.toml", "version = 1", map(group.format, range(groups)))


def trace(samples: int) -> str:
    rows = (
        f"{n * 100},{45 + n // 900 % 3 * 30 + random.expovariate(0.2):.1f}" for n in range(samples)
    )
    return write("trace.csv", "time_ms,rtt_ms", rows)


def rounds(count: int) -> str:
    def row(number: int) -> str:
        player, ms, size = number // 40, random.choice(LATENCIES_MS), random.choice([1, 1.5, 2.5])
        hits = (14 + player % 9) * (size / (1 + ms / 110)) ** 0.55 * random.lognormvariate(0, 0.15)
        return f"p{player},{ms},{size},{hits:.0f},{abs(random.gauss(0, 30 + ms / 4)):.1f}"

    return write("rounds.csv", "player,latency_ms,size,hits,miss", map(row, range(count)))


def study(levels: int) -> str:
    head = (
        "version = 1\ntitle = 't'\ngame = 'rhythm'\nconsent = 'c'\norder = 'balanced-latin-square'"
    )
    latency = f"[[factor]]\nname = 'latency_ms'\nlevels = {list(range(0, 8 * levels, 8))}"
    return write("study.toml", head, [latency, "[[factor]]\nname = 'window'\nlevels = [1, 2]"])


def results(people: int) -> str:
    run(f"simulate {study(5)} --participants {people} --out simulated{people}")
    return str(next(Path(f"simulated{people}").glob("*.db")))


# What is timed, its usual size, and its arguments at a size.
JOBS: list[tuple[str, int, Callable[[int], str]]] = [
    ("`eval`, groups", 20, lambda n: f"eval {profile(n)}"),
    ("`eval --trace`, samples", 36_000, lambda n: f"eval hitbox --trace {trace(n)} --json"),
    ("`calibrate rhythm`, trials", 20_000, lambda n: f"calibrate rhythm --budget {n} --check {n}"),
    (
        "`calibrate --exec`, trials",
        1000,
        lambda n: f"calibrate --exec '{sys.executable} {DARTS}' --budget {n} --check {n}",
    ),
    (
        "`calibrate --log`, shots",
        20_000,
        lambda n: f"calibrate --log {rounds(n)} --miss-column miss --radius 50",
    ),
    (
        "`calibrate --log`, rounds",
        2000,
        lambda n: f"calibrate --log {rounds(n)} --score-column hits --scale-column size",
    ),
    ("`compare rhythm`, trials", 5000, lambda n: f"compare rhythm --budget {n} --check {n}"),
    ("`simulate aim`, rounds", 500, lambda n: f"simulate aim --rounds {n}"),
    ("`simulate` a study, participants", 24, lambda n: f"simulate {study(5)} --participants {n}"),
    ("`study check`, latencies", 6, lambda n: f"study check {study(n)}"),
    ("`study export`, participants", 24, lambda n: f"study export {results(n)}"),
    ("`study merge`, participants", 24, lambda n: f"study merge {results(n)} --out all{n}.db"),
    ("`report` a study, participants", 24, lambda n: f"report {results(n)}"),
    (
        "`report` a table, rounds",
        2000,
        lambda n: f"report {rounds(n)} --score-column hits --by latency_ms,size",
    ),
]


def run(arguments: str) -> tuple[float, float]:
    """Its seconds, and its most memory in MB."""
    with tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        command = [LAGFAIR, *shlex.split(arguments)]
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        log.seek(0)
        if child.returncode not in (0, CHECK_FAILED):
            sys.exit(f"lagfair {arguments}: {log.read()}")
    return seconds, usage.ru_maxrss / 1024


def main() -> None:
    print("| Command, and what is counted | Usual size | Time | Ten times it | Its memory |")
    print("|---|---|---|---|---|")
    for name, size, arguments in JOBS:
        if all(word in name for word in sys.argv[2:]):
            random.seed(size)
            (usual, _), (large, memory) = (run(arguments(n)) for n in (size, 10 * size))
            print(
                f"| {name} | {size:,} | {usual:.3f} s | {large:.3f} s | {memory:.0f} MB |",
                flush=True,
            )


if __name__ == "__main__":
    LAGFAIR = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
