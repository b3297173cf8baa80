/** Why there is no socket: it broke, the server has no room for it, or the server is restarting. */
export type Outage = "lost" | "full" | "restarting";

const FIRST_CEILING_MS = 1000;
const LAST_CEILING_MS = 10_000;
const FIRST_FULL_MS = 15_000;
const LAST_FULL_MS = 60_000;

/** The wait after that many failures in a row, counted from 0. `chance` is from 0 to 1. */
export function retryDelay(outage: Outage, failures: number, retryAfterMs: number, chance: number): number {
  if (outage === "full") {
    // Full jitter would allow a wait of nothing, which a full server can do without.
    const about = Math.min(LAST_FULL_MS, FIRST_FULL_MS * 2 ** failures);
    return Math.max(retryAfterMs, Math.round(about * (0.8 + 0.4 * chance)));
  }
  return retryAfterMs + chance * Math.min(LAST_CEILING_MS, FIRST_CEILING_MS * 2 ** failures);
}
