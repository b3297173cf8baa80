/**
 * Why there is no socket: it broke, the server is restarting, there is no room for it, at all or from this address,
 * or the address is banned.
 */
export type Outage = "lost" | "restarting" | "full" | "addressFull" | "banned";

export const isFull = (outage: Outage | undefined): boolean => outage === "full" || outage === "addressFull";

const FIRST_CEILING_MS = 1000;
/** With the time to connect, a player is back within ten seconds of the server. */
const LAST_CEILING_MS = 8000;
const FIRST_FULL_MS = 15_000;
const LAST_FULL_MS = 60_000;

/** The wait after that many failures in a row, counted from 0. `chance` is from 0 to 1. */
export function retryDelay(outage: Outage, failures: number, retryAfterMs: number, chance: number): number {
  if (isFull(outage) || outage === "banned") {
    // Full jitter would allow a wait of nothing, which a full server can do without.
    const about = Math.min(LAST_FULL_MS, FIRST_FULL_MS * 2 ** failures);
    return Math.max(retryAfterMs, Math.round(about * (0.8 + 0.4 * chance)));
  }
  return retryAfterMs + chance * Math.min(LAST_CEILING_MS, FIRST_CEILING_MS * 2 ** failures);
}
