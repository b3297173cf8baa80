// A finished game in brief.
import { getJson } from "./http";

/** The lists go by seat. */
export interface Summary {
  id: string;
  /** In seconds since 1970. */
  at: number;
  names: string[];
  bots: boolean[];
  scores: number[];
  places: number[];
  exactBids: number[];
  rounds: number;
}

interface ResultJson extends Pick<Summary, "names" | "bots" | "scores" | "places"> {
  finished_at: string;
  exact_bids: number[];
  rounds: unknown[];
}

export async function fetchSummary(id: string): Promise<Summary> {
  const { names, bots, scores, places, finished_at, exact_bids, rounds } = await getJson<ResultJson>(id);
  const at = Math.floor(Date.parse(finished_at) / 1000);
  return { id, at, names, bots, scores, places, exactBids: exact_bids, rounds: rounds.length };
}
