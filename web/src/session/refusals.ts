// From what came of a request to the key of the text that explains it.
import { ErrorCode, type Outgoing } from "../net/protocol";
import { refusals } from "../text/refusals";
import type { Outcome } from "./outbox";

export type Reason = keyof typeof refusals.en;

/** For a refusal without a cause, or with one that a later server has added. */
const byCode: Partial<Record<ErrorCode, Reason>> = {
  [ErrorCode.NOT_FOUND]: "no_such_table",
  [ErrorCode.LOBBY_FULL]: "table_full",
  [ErrorCode.WRONG_PASSWORD]: "wrongPassword",
  [ErrorCode.NOT_YOUR_TURN]: "notYourTurn",
  [ErrorCode.ILLEGAL_MOVE]: "illegalMove",
  [ErrorCode.RATE_LIMITED]: "slowDown",
  [ErrorCode.BUSY]: "busy",
};

/** Why a request came to nothing, unless it is done or needs no words. */
export function reasonFor(outcome: Outcome, asked?: Outgoing): Reason | undefined {
  if (outcome === "done" || outcome === "ignored") return undefined;
  if (outcome === "tooMany") return "slowDown";
  if (outcome === "unanswered") return "unanswered";
  const { cause = "", code } = outcome;
  if (cause === "overloaded" && asked?.case === "chat") return "chatOverloaded";
  // A hint for a turn that is over is missed by nobody.
  if (asked?.case === "getHint" && (code === ErrorCode.STALE || code === ErrorCode.NOT_YOUR_TURN)) return undefined;
  return Object.hasOwn(refusals.en, cause) ? (cause as Reason) : (byCode[code] ?? "refused");
}
