// Puts the player's games into "My games", also those that end while the player is away.
import { Stage } from "../net/protocol";
import type { State } from "../session/state";
import { troubleOf, Unavailable } from "./http";
import type { GameStorage, MyGames } from "./myGames";
import type { Summary } from "./summary";

const MAX_AWAITED = 10;
/** A game that is given up never gets a result, and a 404 does not tell it from one that is still running. */
const AWAIT_FOR_MS = 30 * 24 * 3600_000;
const ASK_AGAIN_AFTER_MS = 60_000;
const SHORTEST_WAIT_MS = 5000;

/** A game of this player whose result has not been fetched yet. */
interface Awaited {
  id: string;
  seat: number;
  since: number;
  /** This browser saw the game run, but not end. */
  missed: boolean;
}

export interface Missed {
  summary: Summary;
  seat: number;
}

export class Collector {
  private before: State | undefined;
  /** When each awaited result was last asked for. */
  private readonly askedAt = new Map<string, number>();
  /** The results that this page has dealt with. */
  private readonly settled = new Set<string>();

  constructor(
    private readonly storage: GameStorage,
    private readonly games: MyGames,
    private readonly fetchSummary: (id: string) => Promise<Summary>,
    private readonly tell: (missed: Missed) => void,
  ) {}

  follow(state: State): void {
    const { before } = this;
    const { lobby, result, synced } = state;
    this.before = state;
    if (before && lobby === before.lobby && result === before.result && synced === before.synced) return;

    // Whoever leaves a game, or is removed from it, has not played it.
    const left = before?.lobby?.upcomingResult;
    if (left && !lobby && state.alert !== "closed") this.drop(left);
    if (lobby?.upcomingResult && lobby.you !== undefined) this.note(lobby.upcomingResult, lobby.you, true);
    const ended = result?.game;
    if (ended?.result && ended.you !== undefined) this.note(ended.result, ended.you, false);
    const mySeat = lobby?.you === undefined ? undefined : lobby.seats[lobby.you]?.id;
    for (const { result: id, seats } of lobby?.games ?? []) {
      const seat = seats.findIndex(({ seatId }) => seatId === mySeat);
      if (seat >= 0 && !this.games.find(id) && !this.awaited().some((game) => game.id === id))
        this.note(id, seat, false);
    }
    if (!synced) return;
    for (const { id } of this.awaited()) if (id !== lobby?.upcomingResult) void this.collect(id);
  }

  private async collect(id: string): Promise<void> {
    if (Date.now() - (this.askedAt.get(id) ?? Number.NEGATIVE_INFINITY) < ASK_AGAIN_AFTER_MS) return;
    this.askedAt.set(id, Date.now());
    try {
      const summary = await this.fetchSummary(id);
      // The end screen, or another tab, may have come in between.
      const game = this.awaited().find((other) => other.id === id);
      if (!game) return;
      const { seat } = game;
      const { at, names, scores, places, exactBids, rounds } = summary;
      this.games.played({ id, at, names, scores, seat, place: places[seat] ?? 0, exact: exactBids[seat] ?? 0, rounds });
      this.drop(id);
      this.settled.add(id);
      const lobby = this.before?.lobby;
      const isOnEndScreen = lobby?.stage === Stage.FINISHED && lobby.games.at(-1)?.result === id;
      if (game.missed && !isOnEndScreen) this.tell({ summary, seat });
    } catch (error) {
      if (troubleOf(error) === "unreachable") this.askedAt.delete(id);
      else if (error instanceof Unavailable && error.retryAfterMs > 0) this.collectLater(id, error.retryAfterMs);
    }
  }

  /** Results give way under load, and nothing may happen at the table that would have them asked for again. */
  private collectLater(id: string, waitMs: number): void {
    const again = () => {
      this.askedAt.delete(id);
      if (this.awaited().some((game) => game.id === id)) void this.collect(id);
    };
    setTimeout(again, Math.max(SHORTEST_WAIT_MS, waitMs));
  }

  private note(id: string, seat: number, missed: boolean): void {
    const awaited = this.awaited();
    const known = awaited.find((game) => game.id === id);
    if (this.settled.has(id) || (known && (missed || !known.missed))) return;
    this.keep([...awaited.filter((game) => game !== known), { id, seat, since: Date.now(), missed }]);
  }

  private drop(id: string): void {
    this.keep(this.awaited().filter((game) => game.id !== id));
  }

  private awaited(): Awaited[] {
    try {
      const games: Awaited[] = JSON.parse(this.storage.recall("awaitedGames") ?? "[]");
      return games.filter(({ since }) => Date.now() - since < AWAIT_FOR_MS);
    } catch {
      return [];
    }
  }

  private keep(games: Awaited[]): void {
    this.storage.remember("awaitedGames", games.length > 0 ? JSON.stringify(games.slice(-MAX_AWAITED)) : undefined);
  }
}
