import { useLayoutEffect, useState } from "preact/hooks";
import { type Trouble, troubleOf, Unavailable } from "../../results/http";
import { type Decision, fetchReview } from "../../results/review";

export interface Loaded<T> {
  value?: T;
  trouble?: Trouble;
  retry(): void;
}

/** Calls `load` for each new `key`. The value of the key before stays meanwhile, so that the page does not flash. */
export function useLoaded<T>(key: string, load: () => Promise<T>): Loaded<T> {
  const [outcome, setOutcome] = useState<Omit<Loaded<T>, "retry">>({});
  const [attempt, setAttempt] = useState(0);
  useLayoutEffect(() => {
    let wanted = true;
    setOutcome(({ value }) => ({ value }));
    load().then(
      (value) => wanted && setOutcome({ value }),
      (error) => wanted && setOutcome({ trouble: troubleOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [key, attempt]);
  return { ...outcome, retry: () => setAttempt(attempt + 1) };
}

const POLL_MS = 700;
const SHORTEST_WAIT_MS = 2000;
const MAX_KEPT_REVIEWS = 12;
const reviews = new Map<string, Decision[]>();

export interface Reviewing extends Loaded<Decision[]> {
  /** From 0 to 1. */
  progress: number;
  /** A trouble that will pass. The server is asked again after the time that it has named. */
  waits?: Exclude<Trouble, "gone" | "failed">;
}

/** Asks for a review until it is there. With no seat, it asks for nothing. */
export function useReview(id: string, seat: number | undefined): Reviewing {
  const key = `${id} ${seat}`;
  const [status, setStatus] = useState<Omit<Reviewing, "retry"> & { key?: string }>({ progress: 0 });
  const [attempt, setAttempt] = useState(0);
  useLayoutEffect(() => {
    if (seat === undefined || reviews.has(key)) return undefined;
    let wanted = true;
    let progress = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const report = (news: Partial<Reviewing>, askAgainInMs?: number) => {
      if (!wanted) return;
      setStatus({ key, progress, ...news });
      if (askAgainInMs) timer = setTimeout(ask, askAgainInMs);
    };
    const answered = (answer: Decision[] | number) => {
      if (typeof answer === "number") {
        progress = answer;
        report({}, POLL_MS);
        return;
      }
      if (reviews.size >= MAX_KEPT_REVIEWS) reviews.clear();
      reviews.set(key, answer);
      report({ value: answer });
    };
    const refused = (error: unknown) => {
      const trouble = troubleOf(error);
      const retryAfterMs = error instanceof Unavailable ? error.retryAfterMs : 0;
      if (trouble === "gone" || trouble === "failed") report({ trouble });
      else report({ waits: trouble }, Math.max(SHORTEST_WAIT_MS, retryAfterMs));
    };
    const ask = () => void fetchReview(id, seat).then(answered, refused);
    report({});
    ask();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, attempt]);
  const retry = () => setAttempt(attempt + 1);
  return { progress: 0, value: reviews.get(key), ...(status.key === key && status), retry };
}
