import { beforeEach, describe, expect, test, vi } from "vitest";
import { ranking } from "../game/scores";
import { Phase, Stage } from "../net/protocol";
import { game, later, lobby, network, open, returnTo, session } from "../session/harness";
import { linkUrl } from "../session/links";
import { Collector } from "./collector";
import { Unavailable } from "./http";
import { type GameStorage, MAX_GAMES, type MyGame, MyGames } from "./myGames";
import { carriedGames, type Page, pageLink, parsePage, replayOf } from "./pages";
import { measure, trend } from "./statistics";
import type { Summary } from "./summary";
import { fitting, packGames, unpackGames } from "./transfer";

const stored = new Map<string, string>();
const storage: GameStorage = {
  keys: () => [...stored.keys()],
  recall: (key) => stored.get(key),
  remember: (key, value) => void (value === undefined ? stored.delete(key) : stored.set(key, value)),
};
const games = new MyGames(storage, () => {});
const names = ["Ann", "Ben", "Cy"];
const played = (at: number, more: Partial<MyGame> = {}): MyGame => ({
  ...{ id: `g${at}`, at, names, scores: [50, -10, 20], seat: 0, place: 1, exact: 2, rounds: 4 },
  ...more,
});
const ids = () => games.all().map(({ id }) => id);
beforeEach(() => stored.clear());

test("a link names its page, also with a full stop after it", () => {
  const pages: Page[] = [
    { is: "games" },
    { is: "result", id: "a-_9" },
    { ...replayOf("a", 2), round: 7, move: 12, hands: "own" },
    { is: "review", id: "a", seat: 1, try: 0 },
  ];
  for (const page of pages) expect(parsePage(`${linkUrl("", pageLink(page))}.`)).toEqual(page);
  expect(parsePage("#replay=a&round=0&seat=x")).toEqual(replayOf("a"));
  expect(parsePage("#seat=token&games=g")).toBeUndefined();
  expect(carriedGames("#seat=token&games=g")).toBe("g");
});

test("exact bids decide between equal totals only", () => {
  const places = ranking([40, 40, 90, 40], [1, 3, 0, 1]).map(({ seat, place }) => `${seat}:${place}`);
  expect(places).toEqual(["2:1", "1:2", "0:3", "3:3"]);
});

describe("My games", () => {
  test("keeps the latest games, and a damaged one costs no other", () => {
    games.merge(Array.from({ length: MAX_GAMES }, (_, index) => played(index + 1)));
    games.played(played(9000));
    expect([ids().length, ids()[0], ids().at(-1)]).toEqual([MAX_GAMES, "g9000", "g2"]);
    stored.set("game:g9000", '{"id":"g9000"');
    expect(ids()).toHaveLength(MAX_GAMES - 1);
  });

  test("once cleared takes later games, and not the old ones that a table still names", () => {
    games.played(played(100));
    games.clear(200);
    games.played(played(100));
    games.played(played(300));
    expect(ids()).toEqual(["g300"]);
  });

  test("go through a link whatever the names are, and a cut link gives those before the cut", () => {
    const list = [played(3, { names: ["a.b~c", "Jö & 🧙", "100%)"] }), played(2), played(1, { seat: 2 })];
    const packed = packGames(list);
    expect(packed).toMatch(/^[\w.~%-]+$/);
    expect(unpackGames(`${packed}).`)).toEqual({ games: list, whole: true });
    expect(unpackGames(packed.slice(0, -8))).toEqual({ games: list.slice(0, 2), whole: false });
    expect(fitting(list, packed.length - 1)).toEqual(list.slice(0, 2));
  });

  test("add up to wins, a mean score, and exact bids over all rounds", () => {
    const list = [played(1), played(2, { seat: 1, place: 3, exact: 1, rounds: 16 })];
    expect([measure("wins", list), measure("score", list), measure("exact", list)]).toEqual([50, 20, 15]);
    expect(trend("score", list)).toEqual([50, 20]);
  });
});

describe("a game that the player began", () => {
  const summary: Summary = {
    ...{ id: "r1", at: 77, names, bots: [], rounds: 3 },
    ...{ scores: [10, 60, 0], places: [2, 1, 3], exactBids: [1, 3, 0] },
  };
  const told = vi.fn();
  const fetchSummary = vi.fn<() => Promise<Summary>>();
  const loadPage = () => {
    open();
    const collector = new Collector(storage, games, fetchSummary, told);
    session.subscribe(() => collector.follow(session.state));
  };
  const returnToNoTable = async () => {
    loadPage();
    network.latest.welcome({ token: "mine" });
    await later();
  };
  beforeEach(() => {
    told.mockReset();
    fetchSummary.mockReset().mockResolvedValue(summary);
    loadPage();
    returnTo(lobby(Stage.RUNNING, { upcomingResult: "r1" }), game(0));
  });

  test("is kept without a word when they see it end", async () => {
    network.latest.say(lobby(Stage.FINISHED), game(9, { phase: Phase.FINISHED, result: "r1" }));
    await later();
    expect(games.all()).toMatchObject([{ id: "r1", at: 77, seat: 0, place: 2, exact: 1 }]);
    expect(told).not.toHaveBeenCalled();
  });

  test("is told once when it has ended without them, even if the table is gone", async () => {
    fetchSummary.mockRejectedValueOnce(new Unavailable("gone"));
    for (let visit = 0; visit < 3; visit++) await returnToNoTable();
    expect(told.mock.calls).toEqual([[{ summary, seat: 0 }]]);
    expect(ids()).toEqual(["r1"]);
  });

  test("is asked for again, after the time that a busy server has named", async () => {
    fetchSummary.mockRejectedValueOnce(new Unavailable("busy", 20_000));
    network.latest.say(lobby(Stage.FINISHED), game(9, { phase: Phase.FINISHED, result: "r1" }));
    await later(19_000);
    expect(ids()).toEqual([]);
    await later(1000);
    expect(ids()).toEqual(["r1"]);
  });

  test("is not theirs once they have left it", async () => {
    network.latest.say({ case: "left", value: {} });
    await returnToNoTable();
    expect(fetchSummary).not.toHaveBeenCalled();
  });
});
