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


def suit(card: str) -> str:
    """The card's colour, or "wizard" or "jester"."""
    return card.partition("_")[0]


def rank(card: str) -> int:
    return int(card.partition("_")[2] or 0)


def suit_to_follow(trick: list[str]) -> str:
    """The colour that was led, or "" for none."""
    first = next((suit(card) for card in trick if card != "jester"), "")
    return "" if first == "wizard" else first


def winner(trick: list[str], trump: str) -> int:
    """The index of the card that takes the trick as it stands. Of equal cards, the first does."""
    led = suit_to_follow(trick)
    power = [(card == "wizard", suit(card) == trump, suit(card) == led, rank(card)) for card in trick]
    return power.index(max(power))


def playable(hand: list[str], trick: list[str]) -> list[str]:
    led = suit_to_follow(trick)
    if led not in map(suit, hand):
        return hand
    return [card for card in hand if suit(card) in (led, "wizard", "jester")]


def kind(card: str, trump: str) -> str:
    if not rank(card):
        return card
    return "trump" if suit(card) == trump else "plain"


def bid_features(hand: list[str], trump: str) -> Features:
    size = "no trump" if trump == "none" else len(hand) // 4
    return [f"bid {kind(card, trump)} {rank(card)} {size}" for card in hand]


def card_features(card: str, trick: list[str], trump: str, needed: int, seats: int) -> Features:
    goal = f"needs {max(-1, min(needed, 2))}"
    place = "first" if not trick else "last" if len(trick) == seats - 1 else "between"
    takes = winner([*trick, card], trump) == len(trick)
    return [
        f"{goal} {place} {takes} {kind(card, trump)}",
        f"{goal} {takes} {kind(card, trump)} {rank(card)}",
        f"{goal} {place} {takes} {rank(card) // 3}",
    ]


def score(weights: Weights, features: Features) -> float:
    return sum(weights[feature] for feature in features)


def card_choices(round_: Json) -> Iterator[tuple[list[Features], int]]:
    """Replays a line of the record. Yields the features of each turn's legal cards, and which was played."""
    seats, trump = round_["players"], round_["trump"]
    hands, needed = [list(hand) for hand in round_["hands"]], list(round_["bids"])
    leader = (round_["dealer"] + 1) % seats
    trick: list[str] = []
    for played in round_["plays"]:
        seat = (leader + len(trick)) % seats
        legal = playable(hands[seat], trick)
        yield [card_features(card, trick, trump, needed[seat], seats) for card in legal], legal.index(played)
        hands[seat].remove(played)
        trick.append(played)
        if len(trick) == seats:
            leader = (leader + winner(trick, trump)) % seats
            needed[leader] -= 1
            trick = []


def learn(weights: Weights, round_: Json, rate: float) -> None:
    """Takes one step of gradient descent for each hand and each card of a round."""
    for hand, tricks in zip(round_["hands"], round_["tricks"]):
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
    if view["phase"] == "bidding":
        tricks = score(weights, bid_features(hand, trump))
        return min(legal, key=lambda move: abs(move["bid"] - tricks))
    trick, needed, seats = [play["card"] for play in view["trick"]], me["bid"] - me["tricks"], len(view["seats"])
    return max(legal, key=lambda move: score(weights, card_features(move["card"], trick, trump, needed, seats)))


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
