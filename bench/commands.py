"""Times each command that ends by itself, on an input of the usual size and on one ten times as
large. Usage: commands.py LAGFAIR [WORD...], to run only those with these words in their name."""

import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import inputs

DARTS = Path(__file__).resolve().parent.parent / "examples" / "darts.py"
# A calibration that exits with this status still did all of its work.
CHECK_FAILED = 3


class Job(NamedTuple):
    """A command to time. `arguments` writes its input at a size, and returns its command line."""

    name: str
    usual_size: int
    arguments: Callable[[int], str]


class Cost(NamedTuple):
    seconds: float
    memory_mb: float


def study_results(people: int) -> str:
    run(f"simulate {inputs.study(5)} --participants {people} --out simulated{people}")
    return str(next(Path(f"simulated{people}").glob("*.db")))


def trials(count: int) -> str:
    return f"--budget {count} --check {count}"


HITS_AND_SIZE = "--score-column hits --scale-column size"
JOBS = [
    Job("`eval`, groups", 20, lambda n: f"eval {inputs.profile(n)}"),
    Job(
        "`eval --trace`, samples", 36_000, lambda n: f"eval hitbox --trace {inputs.trace(n)} --json"
    ),
    Job(
        "`eval --trace`, pings", 3600, lambda n: f"eval hitbox --trace {inputs.ping_log(n)} --json"
    ),
    Job("`calibrate rhythm`, trials", 20_000, lambda n: f"calibrate rhythm {trials(n)}"),
    Job(
        "`calibrate rhythm --jitter`, trials",
        2000,
        lambda n: f"calibrate rhythm --jitter 20 {trials(n)}",
    ),
    Job(
        "`calibrate --exec`, trials",
        1000,
        lambda n: f"calibrate --exec '{sys.executable} {DARTS}' {trials(n)}",
    ),
    Job(
        "`calibrate --log`, shots",
        20_000,
        lambda n: f"calibrate --log {inputs.rounds(n)} --miss-column miss --radius 50",
    ),
    Job(
        "`calibrate --log`, rounds",
        2000,
        lambda n: f"calibrate --log {inputs.rounds(n)} {HITS_AND_SIZE}",
    ),
    Job(
        "`calibrate rhythm --log`, rounds",
        400,
        lambda n: f"calibrate rhythm --log {inputs.rounds(n)} {HITS_AND_SIZE}",
    ),
    Job(
        "`calibrate --log --split`, parts",
        5,
        lambda n: f"calibrate --log {inputs.rounds(400 * n, n)} {HITS_AND_SIZE} --split level",
    ),
    Job(
        "`calibrate --log --profile`, testers' files",
        8,
        lambda n: f"calibrate --log {inputs.playtest_folder(n)} --profile {inputs.size_profile()}",
    ),
    Job(
        "`calibrate --log --profile`, a shipped game's files",
        3000,
        lambda n: f"calibrate --log {inputs.shipped_folder(n)} --profile {inputs.size_profile()}",
    ),
    Job("`compare rhythm`, trials", 5000, lambda n: f"compare rhythm {trials(n)}"),
    Job("`simulate aim`, rounds", 500, lambda n: f"simulate aim --rounds {n}"),
    Job(
        "`simulate aim --jitter --profile`, rounds",
        500,
        lambda n: f"simulate aim --rounds {n} --jitter 20 --profile aim-2024",
    ),
    Job(
        "`simulate aim --trace --profile`, samples",
        36_000,
        lambda n: f"simulate aim --trace {inputs.trace(n)} --profile aim-2024",
    ),
    Job(
        "`simulate` a study, participants",
        24,
        lambda n: f"simulate {inputs.study(5)} --participants {n}",
    ),
    Job(
        "`simulate` an adaptive study, participants",
        12,
        lambda n: f"simulate {inputs.adaptive_study()} --participants {n}",
    ),
    Job("`study check`, latencies", 6, lambda n: f"study check {inputs.study(n)}"),
    Job("`study export`, participants", 24, lambda n: f"study export {study_results(n)}"),
    Job(
        "`study merge`, participants",
        24,
        lambda n: f"study merge {study_results(n)} --out all{n}.db",
    ),
    Job("`report` a study, participants", 24, lambda n: f"report {study_results(n)}"),
    Job(
        "`report` a table, rounds",
        2000,
        lambda n: f"report {inputs.rounds(n)} --score-column hits --by latency_ms,size",
    ),
    Job(
        "`report --split`, parts",
        5,
        lambda n: (
            f"report {inputs.rounds(400 * n, n)} --score-column hits --by latency_ms --split level"
        ),
    ),
    Job(
        "`report` a folder with ratings, people",
        50,
        lambda n: (
            f"report {inputs.rated_folder(n)} --by latency_ms,size --rating-column fun,noticed"
        ),
    ),
]


def run(arguments: str) -> Cost:
    with tempfile.TemporaryFile("w+") as log:
        command = [LAGFAIR, *shlex.split(arguments)]
        began = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        # Unlike `wait`, this also gives the child's peak memory.
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, CHECK_FAILED):
            log.seek(0)
            sys.exit(f"lagfair {arguments}: {log.read()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def main() -> None:
    print("| Command, and what is counted | Usual size | Time | Ten times it | Its memory |")
    print("|---|---|---|---|---|")
    for job in JOBS:
        if not all(word in job.name for word in sys.argv[2:]):
            continue
        random.seed(job.usual_size)
        usual = run(job.arguments(job.usual_size))
        large = run(job.arguments(10 * job.usual_size))
        times = f"{usual.seconds:.3f} s | {large.seconds:.3f} s"
        print(
            f"| {job.name} | {job.usual_size:,} | {times} | {large.memory_mb:.0f} MB |", flush=True
        )


if __name__ == "__main__":
    LAGFAIR = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
