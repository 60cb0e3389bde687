"""Times `lagfair report` on a large table, beside pandas with pingouin doing the same tests and
drawing nothing. Needs pingouin. Usage: report.py LAGFAIR [ROWS] [PEOPLE]"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pingouin as pg


def peer(path: Path) -> None:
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


def main() -> None:
    rows, people = (int(text) for text in [*sys.argv[2:], *["1000000", "200"][len(sys.argv) - 2 :]])
    dice = np.random.default_rng(2)
    player, latency = dice.integers(people, size=rows), dice.choice([0, 50, 100, 200], rows)
    score = dice.normal(30 + player % 7 - latency / 40, 5).round(3)
    columns = {"latency": latency, "help": dice.choice(["off", "on"], rows), "score": score}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rounds.csv")
        pd.DataFrame({"player": [f"p{n}" for n in player]} | columns).to_csv(path, index=False)
        command = [sys.argv[1], "report", str(path), "--by", "latency,help", "--out", folder]
        script = [sys.executable, __file__, "--peer", str(path)]
        jobs: dict[str, Callable[[], object]] = {
            "lagfair, from start to exit": lambda: subprocess.check_output(command),
            "pandas and pingouin, likewise": lambda: subprocess.check_output(script),
            "pandas and pingouin, already imported": lambda: peer(path),
        }
        for name, job in jobs.items():
            times = []
            for _ in range(3):
                began = time.perf_counter()
                job()
                times.append(time.perf_counter() - began)
            print(f"{name}: {min(times):.2f} s")


if __name__ == "__main__":
    if sys.argv[1] == "--peer":
        peer(Path(sys.argv[2]))
    else:
        main()
