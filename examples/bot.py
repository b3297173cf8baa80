"""A Wizard bot to start from. It needs nothing but Python 3.9.

AI_PROGRAMS="mine=python3 examples/bot.py" wizard serve
"""

import json
import sys
from typing import Any


def strength(card: str, trump: str) -> int:
    if card in ("wizard", "jester"):
        return 30 if card == "wizard" else 0
    suit, rank = card.split("_")
    return int(rank) + (13 if suit == trump else 0)


def decide(view: dict[str, Any], legal: list[dict[str, Any]]) -> dict[str, Any]:
    hand, trump, me = view["hand"], view["trump"], view["seats"][view["you"]]
    if view["phase"] == "choosing_trump":
        return max(legal, key=lambda move: sum(card.startswith(move["trump"]) for card in hand))
    if view["phase"] == "bidding":
        winners = sum(strength(card, trump) == 13 or strength(card, trump) > 18 for card in hand)
        return min(legal, key=lambda move: abs(move["bid"] - winners))
    pick = max if me["tricks"] < me["bid"] else min
    return pick(legal, key=lambda move: strength(move["card"], trump))


for line in sys.stdin:
    request = json.loads(line)
    answer = {"id": request["id"], "move": decide(request["view"], request["legal"])}
    print(json.dumps(answer), flush=True)
