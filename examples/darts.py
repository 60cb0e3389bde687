"""The least that a game must do to be calibrated. Its bot throws at a drifting board.

lagfair calibrate --exec "python3 examples/darts.py"
"""

import json
import math
import random
import sys

THROWS = 50


def play(seed: int, player: int, latency_ms: float, board: float) -> int:
    wobble = 0.8 * random.Random(player).lognormvariate(0, 0.2)
    dice = random.Random(seed)
    # The board drifts on while each throw crosses the network.
    drift = latency_ms / 100
    throws = ((dice.gauss(drift, wobble), dice.gauss(0, wobble)) for _ in range(THROWS))
    return sum(math.hypot(x, y) <= board for x, y in throws)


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
