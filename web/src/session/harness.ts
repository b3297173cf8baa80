// A session on a fake network and a fake clock, for unit tests.
import { afterEach, beforeEach, vi } from "vitest";
import { FakeNetwork } from "../net/fake";
import { Card, Phase, type Stage } from "../net/protocol";
import type { Link } from "./links";
import { Session } from "./session";

export let network: FakeNetwork;
export let session: Session;
export const storage: { token?: string } = {};

export const seats = ["Ann", "Ben", "Cy"].map((name) => ({ name, id: name.toLowerCase() }));
export const lobby = (stage: Stage, more = {}) => ({
  case: "lobbyState" as const,
  value: { code: "CDF234", you: 0, seats, stage, ...more },
});
export const game = (seq: number, more = {}) => ({
  case: "gameState" as const,
  value: { seq, you: 0, round: 1, phase: Phase.PLAYING, seats: [{}, {}, {}], legalCards: [Card.RED_7], ...more },
});
export const later = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

/** Loads the page, which ends the session of the one before. */
export function open(link?: Link): void {
  vi.clearAllTimers();
  session = new Session({
    network,
    loadToken: () => storage.token,
    saveToken(token) {
      storage.token = token;
    },
    upgradeTo() {},
  });
  session.open(link);
}

export function returnTo(...states: (ReturnType<typeof lobby> | ReturnType<typeof game>)[]): void {
  network.latest.welcome({ token: "mine", code: "CDF234" });
  network.latest.say(...states);
}

export async function loseSocket(): Promise<void> {
  network.latest.drop();
  while (session.state.status.is === "waiting") await later(100);
}

beforeEach(() => {
  vi.useFakeTimers();
  network = new FakeNetwork();
  storage.token = "mine";
  open();
});
afterEach(() => void vi.clearAllTimers());
