// The games that this browser's player has finished. The server keeps no such list, since it has no accounts.

export const MAX_GAMES = 500;

/** Enough to show a game and to count it, also after its result has expired on the server. */
export interface MyGame {
  id: string;
  /** In seconds since 1970, by the server's clock. */
  at: number;
  /** By seat. */
  names: string[];
  scores: number[];
  /** The player's own seat, place and number of exact bids. */
  seat: number;
  place: number;
  exact: number;
  rounds: number;
}

export type GameKey = `game:${string}` | "gamesCleared" | "awaitedGames";

/** The browser's storage, which other tabs write to as well. */
export interface GameStorage {
  keys(): string[];
  recall(key: GameKey): string | undefined;
  remember(key: GameKey, value: string | undefined): void;
}

/** Each game has a key of its own. So two tabs cannot overwrite each other's, and damage costs one game. */
export class MyGames {
  constructor(
    private readonly storage: GameStorage,
    private readonly changed: () => void,
  ) {}

  /** The latest first. */
  all(): MyGame[] {
    const games = this.ids().flatMap((id) => this.find(id) ?? []);
    return games.sort((a, b) => b.at - a.at);
  }

  find(id: string): MyGame | undefined {
    try {
      const game = JSON.parse(this.storage.recall(`game:${id}`) ?? "");
      return isGame(game) && game.id === id ? game : undefined;
    } catch {
      return undefined;
    }
  }

  /** A table names its games again and again, so one that is older than the latest clearing stays out. */
  played(game: MyGame): void {
    if (this.find(game.id) || game.at <= this.clearedUpTo()) return;
    this.keep(game);
    this.keepOnly(this.all().slice(0, MAX_GAMES));
    this.changed();
  }

  /** Those of another device's games that are new here, and how many of them there is room for. */
  newAmong(games: MyGame[]): { games: MyGame[]; room: number } {
    const byId = new Map(games.map((game) => [game.id, game]));
    return { games: [...byId.values()].filter(({ id }) => !this.find(id)), room: MAX_GAMES - this.all().length };
  }

  /** Adds another device's games, as far as there is room. None that is here makes way for them. */
  merge(others: MyGame[]): void {
    const { games, room } = this.newAmong(others);
    for (const game of games.slice(0, Math.max(0, room))) this.keep(game);
    this.changed();
  }

  /** `now` is in seconds. A game from a link may claim any time, and must not keep all later ones out. */
  clear(now: number): void {
    const latest = Math.min(this.all()[0]?.at ?? 0, now + CLOCKS_DIFFER_BY);
    this.keepOnly([]);
    this.storage.remember("gamesCleared", String(Math.max(latest, this.clearedUpTo())));
    this.changed();
  }

  private ids(): string[] {
    return this.storage.keys().flatMap((key) => /^game:(.*)/.exec(key)?.[1] ?? []);
  }

  private clearedUpTo(): number {
    return Number(this.storage.recall("gamesCleared")) || 0;
  }

  private keep(game: MyGame): void {
    this.storage.remember(`game:${game.id}`, JSON.stringify(game));
  }

  private keepOnly(games: MyGame[]): void {
    const kept = new Set(games.map(({ id }) => id));
    for (const id of this.ids()) if (!kept.has(id)) this.storage.remember(`game:${id}`, undefined);
  }
}

const CLOCKS_DIFFER_BY = 600;
const within = (value: unknown, low: number, high: number) =>
  Number.isInteger(value) && Number(value) >= low && Number(value) <= high;

/** Whether what came out of storage or a link can be shown. */
export function isGame(game: Partial<MyGame> | null): game is MyGame {
  const { id, at, names, scores, seat, place, exact, rounds } = game ?? {};
  return (
    typeof id === "string" &&
    /^[\w-]{1,64}$/.test(id) &&
    Array.isArray(names) &&
    Array.isArray(scores) &&
    names.length === scores.length &&
    within(names.length, 3, 6) &&
    names.every((name) => typeof name === "string" && name.length <= 400) &&
    scores.every((score) => within(score, -9999, 9999)) &&
    within(at, 1, 2 ** 32) &&
    within(seat, 0, names.length - 1) &&
    within(place, 1, names.length) &&
    within(rounds, 1, 60) &&
    within(exact, 0, Number(rounds))
  );
}
