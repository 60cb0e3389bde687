"""Writes the input files for commands.py into the current folder. Each function returns the name of
what it wrote. The scores are made up, and come from the `random` module's shared generator."""

import random
from collections.abc import Iterable
from pathlib import Path

LATENCIES_MS = [0, 35, 70, 140]
SIZES = [1, 1.5, 2.5]
ROUNDS_FOR_EACH_PLAYER = 40
# The plugins' playtest has this many rounds.
PLAYTEST_ROUNDS = 15
SHIPPED_ROUNDS = 8
SHOTS_IN_A_ROUND = 40


def write(name: str, header: str, lines: Iterable[str]) -> str:
    Path(name).parent.mkdir(exist_ok=True)
    with open(name, "w") as file:
        file.write(header + "\n")
        file.writelines(line + "\n" for line in lines)
    return name


def profile(groups: int) -> str:
    group = "[[group]]\nname = 'g{}'\ncurve.points = [[40, 1.1], [90, 1.4], [200, 2]]"
    return write("profile.toml", "version = 1", map(group.format, range(groups)))


def size_profile() -> str:
    """The profile that the playtests and the shipped game were played with."""
    group = ["[[group]]", "name = 'size'", "curve.points = [[200, 2.4]]", "max = 5"]
    return write("size.toml", "version = 1", group)


def round_trip_ms(sample: int) -> float:
    """A latency with some jitter, which steps every 900 samples."""
    return 45 + sample // 900 % 3 * 30 + random.expovariate(0.2)


def trace(samples: int) -> str:
    rows = (f"{sample * 100},{round_trip_ms(sample):.1f}" for sample in range(samples))
    return write("trace.csv", "time_ms,rtt_ms", rows)


def ping_log(samples: int) -> str:
    line = "64 bytes from 192.0.2.1: icmp_seq={} ttl=57 time={:.1f} ms"
    # The sequence number of a ping has 16 bits.
    lines = (line.format((n + 1) % 65536, round_trip_ms(n)) for n in range(samples))
    return write("ping.txt", "PING 192.0.2.1 (192.0.2.1) 56(84) bytes of data.", lines)


def hits(player: int, latency_ms: float, size: float) -> int:
    """A round's score. Parity needs a size of 1 + latency / 110 ms."""
    skill = 14 + player % 9
    ease = size / (1 + latency_ms / 110)
    return round(skill * float(ease**0.55) * random.lognormvariate(0, 0.15))


def rounds(count: int, levels: int = 1) -> str:
    """One table of rounds. Its players are shared out among this many levels of the game."""
    rows = []
    for number in range(count):
        player = number // ROUNDS_FOR_EACH_PLAYER
        latency_ms = random.choice(LATENCIES_MS)
        size = random.choice(SIZES)
        score = hits(player, latency_ms, size)
        miss = abs(random.gauss(0, 30 + latency_ms / 4))
        rows.append(f"p{player},{latency_ms},{size},{score},{miss:.1f},level{player % levels}")
    return write("rounds.csv", "player,latency_ms,size,hits,miss,level", rows)


def playtest_folder(testers: int) -> str:
    """A file for each tester, with attempts."""
    folder = f"playtest{testers}"
    header = "player,round,latency_ms,score,size,attempt_count,attempt_failures"
    for tester in range(testers):
        rows = []
        for number in range(1, PLAYTEST_ROUNDS + 1):
            latency_ms = 0 if number % 3 == 1 else random.choice([50, 100, 150])
            size = 1 + latency_ms / 140 * random.uniform(0.6, 1.6)
            score = min(hits(tester, latency_ms, size), SHOTS_IN_A_ROUND)
            attempts = f"{SHOTS_IN_A_ROUND},{SHOTS_IN_A_ROUND - score}"
            rows.append(f"p{tester},{number},{latency_ms},{score},{size:.4f},{attempts}")
        write(f"{folder}/{tester}.csv", header, rows)
    return folder


def shipped_folder(players: int) -> str:
    """A file for each player of a shipped game. A third of them play locally."""
    folder = f"shipped{players}"
    for player in range(players):
        usual_ms = 0 if random.random() < 1 / 3 else random.uniform(20, 150)
        rows = []
        for number in range(1, SHIPPED_ROUNDS + 1):
            latency_ms = usual_ms * random.uniform(0.95, 1.05)
            size = 1 + 1.4 * latency_ms * random.choice([0.75, 1, 1.25]) / 200
            score = hits(player, latency_ms, size)
            rows.append(f"p{player},{number},{latency_ms:.1f},{score},{size:.4f}")
        write(f"{folder}/rounds-{player}.csv", "player,round,latency_ms,score,size", rows)
    return folder


def rated_folder(people: int) -> str:
    """A file for each person, with every condition once in shuffled order, and two ratings."""
    folder = f"rated{people}"
    conditions = [(latency_ms, size) for latency_ms in LATENCIES_MS for size in SIZES]
    for person in range(people):
        random.shuffle(conditions)
        rows = []
        for number, (latency_ms, size) in enumerate(conditions, start=1):
            score = hits(person, latency_ms, size)
            fun = random.randint(1, 7)
            noticed = "yes" if random.random() < 0.1 + latency_ms / 200 else "no"
            rows.append(f"{number},{latency_ms},{size},{score},{fun},{noticed}")
        write(f"{folder}/p{person}.csv", "round,latency_ms,size,score,fun,noticed", rows)
    return folder


STUDY_HEADER = "version = 1\ntitle = 't'\ngame = 'rhythm'\nconsent = 'c'"


def study(latencies: int) -> str:
    lines = [
        "order = 'balanced-latin-square'",
        f"[[factor]]\nname = 'latency_ms'\nlevels = {list(range(0, 8 * latencies, 8))}",
        "[[factor]]\nname = 'window'\nlevels = [1, 2]",
    ]
    return write("study.toml", STUDY_HEADER, lines)


def adaptive_study() -> str:
    lines = ["[adaptive]", "rounds = 21", "max_latency_ms = 150"]
    return write("adaptive.toml", STUDY_HEADER, lines)
