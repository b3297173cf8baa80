import { ErrorCode, type Outgoing, type Refusal } from "../net/protocol";
import type { Obstacle, State, Toast } from "./state";

type Obstacles = Partial<Record<ErrorCode, Obstacle["is"]>>;

const obstacles: Partial<Record<NonNullable<Outgoing["case"]>, Obstacles>> = {
  createLobby: { [ErrorCode.WRONG_PASSWORD]: "wrongPassword", [ErrorCode.BAD_MESSAGE]: "badName" },
  joinLobby: {
    [ErrorCode.NOT_FOUND]: "notFound",
    [ErrorCode.LOBBY_FULL]: "full",
    [ErrorCode.NOT_ALLOWED]: "running",
    [ErrorCode.BAD_MESSAGE]: "badName",
  },
  watchLobby: { [ErrorCode.NOT_FOUND]: "notFound", [ErrorCode.LOBBY_FULL]: "noRoomToWatch" },
};

/** How a refusal is shown. `asked` is the message that it answers, where that is known. */
export function explain(refusal: Refusal, asked?: Outgoing): Partial<State> {
  const is = asked?.case && obstacles[asked.case]?.[refusal.code];
  if (!is) return { toast: toastFor(refusal, asked) };
  const code = asked.case === "joinLobby" || asked.case === "watchLobby" ? asked.value.code : undefined;
  return { obstacle: { is, code: code ?? "" } };
}

function toastFor(refusal: Refusal, asked?: Outgoing): Toast {
  switch (refusal.code) {
    case ErrorCode.RATE_LIMITED: {
      const wantsTable = asked?.case === "createLobby" || asked?.case === "startGame";
      // The quotas on tables share their code with the message rate, which is over in a moment.
      const isBrief = refusal.retryAfterMs > 0 && refusal.retryAfterMs <= 1000;
      return { is: wantsTable && !isBrief ? "tooManyTables" : "slowDown" };
    }
    case ErrorCode.BUSY:
      return { is: "busy" };
    default:
      return { is: "refused", detail: refusal.message };
  }
}
