"""A Wizard bot that learns from a record of games. It needs nothing but Python 3.9.

    python3 examples/learner.py train games.jsonl model.json
    AI_PROGRAMS="learner=python3 examples/learner.py play model.json" wizard serve

The model is one weight for each feature, and a feature is a short string. To bid, it estimates the
tricks that a hand takes (least squares). To play, it imitates the recorded cards (softmax).
"""

import argparse
import json
import math
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Weights = defaultdict[str, float]
Features = list[str]
Json = dict[str, Any]

# A card is spelled as in a record: red_7, wizard, or with its player's choice, juggler:red.
COLOURS = ("red", "blue", "green", "yellow")
CHOICES = {"juggler": COLOURS, "cloud": COLOURS, "shapeshifter": ("wizard", "jester")}
RANKS = {"juggler": 7.5, "cloud": 9.75}
LIKENESS = {"dragon": "wizard", "fairy": "jester", "bomb": "jester"}


def held(card: str) -> str:
    """The card without its choice."""
    return card.partition(":")[0]


def spelled(move: Json) -> str:
    return ":".join(move[key] for key in ("card", "as") if key in move)


def suit(card: str) -> str:
    """The card's colour, or else what it acts like, such as "wizard" or "jester"."""
    return LIKENESS.get(card) or card.rpartition(":")[2].partition("_")[0]


def rank(card: str) -> float:
    return RANKS.get(held(card)) or int(card.partition("_")[2] or 0)


def suit_to_follow(trick: list[str]) -> str:
    """The colour that was led, or "" for none."""
    first = next((suit(card) for card in trick if suit(card) != "jester"), "")
    return "" if first == "wizard" else first


def winner(trick: list[str], trump: str) -> int:
    """The index of the best card of the trick as it stands. Of equal cards, the first is best."""
    if "dragon" in trick and "fairy" in trick:
        return trick.index("fairy")
    led, extremes = suit_to_follow(trick), {"dragon": 1, "fairy": -1, "bomb": -2}
    power = [(extremes.get(c, 0), suit(c) == "wizard", suit(c) == trump, suit(c) == led, rank(c)) for c in trick]
    return power.index(max(power))


def playable(hand: list[str], trick: list[str]) -> list[str]:
    led = suit_to_follow(trick)
    if led in map(suit, hand):
        hand = [card for card in hand if suit(card) == led or suit(card) not in COLOURS]
    return [way for card in hand for way in [f"{card}:{choice}" for choice in CHOICES.get(card, ())] or [card]]


def kind(card: str, trump: str) -> str:
    if suit(card) not in COLOURS:
        return suit(card)
    return "trump" if suit(card) == trump else "plain"


def bid_features(hand: list[str], trump: str) -> Features:
    size = "no trump" if trump == "none" else len(hand) // 4
    return [f"bid {kind(card, trump)} {rank(card)} {size}" for card in hand]


def card_features(card: str, trick: list[str], trump: str, needed: int, seats: int) -> Features:
    goal = f"needs {max(-1, min(needed, 2))}"
    place = "first" if not trick else "last" if len(trick) == seats - 1 else "between"
    takes = winner([*trick, card], trump) == len(trick) and "bomb" not in [*trick, card]
    return [
        f"{goal} {place} {takes} {kind(card, trump)}",
        f"{goal} {takes} {kind(card, trump)} {rank(card)}",
        f"{goal} {place} {takes} {rank(card) // 3}",
    ]


def score(weights: Weights, features: Features) -> float:
    return sum(weights[feature] for feature in features)


def hands_at_bidding(round_: Json) -> list[list[str]]:
    """The hands, once the Werewolf has been swapped for the turned card."""
    return [[round_["turned"] if card == "werewolf" else card for card in hand] for hand in round_["hands"]]


def card_choices(round_: Json) -> Iterator[tuple[list[Features], int]]:
    """Replays a line of the record. Yields the features of each turn's legal cards, and which was played."""
    seats, trump = round_["players"], round_["trump"]
    hands, needed = hands_at_bidding(round_), list(round_["bids"])
    leader = (round_["dealer"] + 1) % seats
    trick: list[str] = []
    for played in round_["plays"]:
        seat = (leader + len(trick)) % seats
        legal = playable(hands[seat], trick)
        yield [card_features(card, trick, trump, needed[seat], seats) for card in legal], legal.index(played)
        hands[seat].remove(held(played))
        trick.append(played)
        if len(trick) == seats:
            leader = (leader + winner(trick, trump)) % seats
            effects = set(map(held, trick))
            needed[leader] -= "bomb" not in effects
            needed[leader] += round_.get("bid_change", 0) if "cloud" in effects else 0
            for giver, card in enumerate(round_.get("passes", []) if "juggler" in effects else []):
                hands[giver].remove(card)
                hands[(giver + 1) % seats].append(card)
            trick = []


def learn(weights: Weights, round_: Json, rate: float) -> None:
    """Takes one step of gradient descent for each hand and each card of a round."""
    for hand, tricks in zip(hands_at_bidding(round_), round_["tricks"]):
        features = bid_features(hand, round_["trump"])
        error = tricks - score(weights, features)
        for feature in features:
            weights[feature] += rate * error / len(hand) ** 0.5
    for options, played in card_choices(round_):
        odds = [math.exp(score(weights, features)) for features in options]
        for index, features in enumerate(options):
            error = (index == played) - odds[index] / sum(odds)
            for feature in features:
                weights[feature] += rate * error


def train(record: Path, model: Path) -> None:
    rounds = [json.loads(line) for line in record.read_text().splitlines() if line.strip()]
    weights: Weights = defaultdict(float)
    shuffler = random.Random(1)
    for rate in (0.1, 0.02):
        shuffler.shuffle(rounds)
        for round_ in rounds:
            learn(weights, round_, rate)
    model.write_text(json.dumps(weights, indent=0, sort_keys=True))
    print(f"learnt {len(weights)} weights from {len(rounds)} rounds")


def decide(weights: Weights, view: Json, legal: list[Json]) -> Json:
    hand, trump, me = view["hand"], view["trump"], view["seats"][view["you"]]
    if view["phase"] == "choosing_trump":
        return max(legal, key=lambda move: score(weights, bid_features(hand, move["trump"])))
    if view["phase"] in ("bidding", "changing_bid"):
        tricks = me["tricks"] + score(weights, bid_features(hand, trump))
        return min(legal, key=lambda move: abs(move["bid"] - tricks))
    trick, needed, seats = [spelled(play) for play in view["trick"]], me["bid"] - me["tricks"], len(view["seats"])
    if view["phase"] == "passing":
        worth = {card: weights[feature] for card, feature in zip(hand, bid_features(hand, trump))}
        surplus = score(weights, bid_features(hand, trump)) - needed
        return min(legal, key=lambda move: abs(surplus - worth[move["pass"]]))
    return max(legal, key=lambda move: score(weights, card_features(spelled(move), trick, trump, needed, seats)))


def play(model: Path) -> None:
    weights: Weights = defaultdict(float, json.loads(model.read_text()))
    for line in sys.stdin:
        request = json.loads(line)
        answer = {"id": request["id"], "move": decide(weights, request["view"], request["legal"])}
        print(json.dumps(answer), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a Wizard bot from a record, or play with it.")
    commands = parser.add_subparsers(dest="command", required=True)
    training = commands.add_parser("train", help="learn from a file of `wizard evaluate --record`")
    training.add_argument("record", type=Path)
    training.add_argument("model", type=Path)
    commands.add_parser("play", help="answer the requests on standard input").add_argument("model", type=Path)
    args = parser.parse_args()
    if args.command == "train":
        train(args.record, args.model)
    else:
        play(args.model)


if __name__ == "__main__":
    main()
