"""The least that a game must do to be calibrated. Its bot throws at a drifting board.

lagfair calibrate --exec "python3 examples/darts.py"
"""

import json
import math
import random
import sys

THROWS = 50
# The standard deviation of a typical player's throws. The board's base radius is 1.
TYPICAL_WOBBLE = 0.8
# How much players differ in skill, as the standard deviation of the wobble's logarithm.
SKILL_SPREAD = 0.2


def play(seed: int, player: int, latency_ms: float, board: float) -> int:
    """Plays one round on a board of this radius, and returns the number of hits."""
    # The same player number must always give the same skill, and the seed varies the round.
    wobble = TYPICAL_WOBBLE * random.Random(player).lognormvariate(0, SKILL_SPREAD)
    dice = random.Random(seed)
    # The board drifts on while each throw crosses the network.
    drift = latency_ms / 100
    hits = 0
    for _ in range(THROWS):
        x = dice.gauss(drift, wobble)
        y = dice.gauss(0, wobble)
        if math.hypot(x, y) <= board:
            hits += 1
    return hits


# The game first says what can be scaled and how it is scored. Then it answers one request a line.
greeting = {
    "game": "darts",
    "attributes": [{"name": "board", "easier": "larger", "min": 1, "max": 6}],
    "score": {"name": "hits", "better": "higher"},
}
print(json.dumps(greeting), flush=True)
for line in sys.stdin:
    trial = json.loads(line)
    hits = play(trial["seed"], trial["player"], trial["latency_ms"], trial["scales"]["board"])
    print(json.dumps({"id": trial["id"], "score": hits}), flush=True)
