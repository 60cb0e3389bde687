"""Times `lagfair report` on a large table, and pandas with pingouin on the same table.

They run the same statistical tests, but pandas and pingouin draw no figures. Needs pingouin.

Usage: report.py LAGFAIR [ROWS] [PEOPLE]
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pingouin as pg

DEFAULT_ROWS = 1_000_000
DEFAULT_PEOPLE = 200


def analyse_with_pingouin(path: Path) -> None:
    """Works out the means and the tests that `lagfair report` does, and discards them."""
    rounds = pd.read_csv(path)
    cells = rounds.groupby(["player", "latency", "help"], as_index=False)["score"].mean()
    cells.groupby(["latency", "help"])["score"].agg(["mean", "sem"])
    pg.rm_anova(cells, "score", ["latency", "help"], "player")
    pg.friedman(cells, "score", "latency", "player")
    for parametric in (True, False):
        within = ["latency", "help"]
        pg.pairwise_tests(
            cells, "score", within=within, subject="player", parametric=parametric, padjust="holm"
        )


def make_rounds(rows: int, people: int) -> pd.DataFrame:
    """Returns made-up rounds, whose score depends on the player and falls with latency."""
    rng = np.random.default_rng(2)
    players = rng.integers(people, size=rows)
    latencies = rng.choice([0, 50, 100, 200], rows)
    scores = rng.normal(30 + players % 7 - latencies / 40, 5).round(3)
    return pd.DataFrame(
        {
            "player": [f"p{number}" for number in players],
            "latency": latencies,
            "help": rng.choice(["off", "on"], rows),
            "score": scores,
        }
    )


def best_seconds(job: Callable[[], object]) -> float:
    """Runs a job three times, and returns its shortest time."""
    times = []
    for _ in range(3):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return min(times)


def main() -> None:
    rows = int(sys.argv[2]) if len(sys.argv) > 2 else DEFAULT_ROWS
    people = int(sys.argv[3]) if len(sys.argv) > 3 else DEFAULT_PEOPLE
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rounds.csv")
        make_rounds(rows, people).to_csv(path, index=False)
        command = [sys.argv[1], "report", str(path), "--by", "latency,help", "--out", folder]
        script = [sys.executable, __file__, "--peer", str(path)]
        jobs: dict[str, Callable[[], object]] = {
            "lagfair, from start to exit": lambda: subprocess.check_output(command),
            "pandas and pingouin, likewise": lambda: subprocess.check_output(script),
            "pandas and pingouin, already imported": lambda: analyse_with_pingouin(path),
        }
        for name, job in jobs.items():
            print(f"{name}: {best_seconds(job):.2f} s")


if __name__ == "__main__":
    if sys.argv[1] == "--peer":
        analyse_with_pingouin(Path(sys.argv[2]))
    else:
        main()
