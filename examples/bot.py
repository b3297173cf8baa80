"""A Wizard bot to start from. It needs nothing but Python 3.9.

AI_PROGRAMS="mine=python3 examples/bot.py" wizard serve
"""

import json
import sys
from typing import Any

RANKS = {"dragon": 31, "wizard": 30, "shapeshifter": 30, "cloud": 9, "juggler": 7}  # Jester, Fairy, Bomb: 0


def strength(card: str, trump: str, played_as: str = "") -> int:
    suit, _, rank = ("jester" if played_as == "jester" else card).partition("_")
    return int(rank or RANKS.get(suit, 0)) + (13 if trump in (suit, played_as) else 0)


def decide(view: dict[str, Any], legal: list[dict[str, Any]]) -> dict[str, Any]:
    hand, trump, me = view["hand"], view["trump"], view["seats"][view["you"]]
    if view["phase"] == "choosing_trump":
        return max(legal, key=lambda move: sum(card.startswith(move["trump"]) for card in hand))
    if view["phase"] in ("bidding", "changing_bid"):
        winners = sum(strength(card, trump) == 13 or strength(card, trump) > 18 for card in hand)
        return min(legal, key=lambda move: abs(me["tricks"] + winners + 0.1 - move["bid"]))
    play, give = (max, min) if me["tricks"] < me["bid"] else (min, max)
    if view["phase"] == "passing":
        return give(legal, key=lambda move: strength(move["pass"], trump))
    return play(legal, key=lambda move: strength(move["card"], trump, move.get("as", "")))


for line in sys.stdin:
    request = json.loads(line)
    answer = {"id": request["id"], "move": decide(request["view"], request["legal"])}
    print(json.dumps(answer), flush=True)
