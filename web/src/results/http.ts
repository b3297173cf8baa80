// Requests to the server's routes for results.

const ANSWER_WITHIN_MS = 20_000;

/** `limited` is about this address, and `busy` about the server. */
export type Trouble = "gone" | "busy" | "limited" | "unreachable" | "failed";

export class Unavailable extends Error {
  constructor(
    readonly trouble: Trouble,
    readonly retryAfterMs = 0,
  ) {
    super(trouble);
  }
}

export const troubleOf = (error: unknown): Trouble => (error instanceof Unavailable ? error.trouble : "failed");

const troubles: Record<number, Trouble> = { 404: "gone", 429: "limited", 503: "busy" };

export const resultUrl = (path: string): string => `api/results/${path}`;

/** Resolves to the body of a successful answer, and otherwise rejects with an Unavailable. */
export async function get(path: string, accept = "application/json"): Promise<Uint8Array> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), ANSWER_WITHIN_MS);
  try {
    const answer = await fetch(resultUrl(path), { headers: { accept }, signal: timeout.signal });
    if (answer.ok) return new Uint8Array(await answer.arrayBuffer());
    throw new Unavailable(troubles[answer.status] ?? "failed", 1000 * Number(answer.headers.get("Retry-After")) || 0);
  } catch (error) {
    throw error instanceof Unavailable ? error : new Unavailable("unreachable");
  } finally {
    clearTimeout(timer);
  }
}

export const getJson = async <T>(path: string): Promise<T> => JSON.parse(new TextDecoder().decode(await get(path)));
