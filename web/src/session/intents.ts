// Every request that the client makes, other than a move.
import type { Options } from "../net/protocol";
import type { Intent } from "./outbox";

export type OptionChange = Partial<Omit<Options, "$typeName" | "$unknown">>;

/** The server gives a table two minutes to answer a claim, and then refuses it. */
const CLAIM_ANSWERED_WITHIN_MS = 135_000;

export const create = (name: string, password?: string): Intent => ({
  key: "enter",
  message: { case: "createLobby", value: { name, password } },
});

export const join = (code: string, name: string): Intent => ({
  key: "enter",
  message: { case: "joinLobby", value: { code, name } },
});

export const watch = (code: string): Intent => ({ key: "watch", message: { case: "watchLobby", value: { code } } });

export const peek = (code: string): Intent => ({ message: { case: "peekLobby", value: { code } }, once: true });

export const listTables: Intent = { message: { case: "listTables", value: {} }, once: true };

export const claim = (code: string, seatId: string): Intent => ({
  key: "claim",
  message: { case: "claimSeat", value: { code, seatId } },
  answerWithinMs: CLAIM_ANSWERED_WITHIN_MS,
});

/** A second copy could find the claim allowed meanwhile, and would then give the seat up. */
export const withdrawClaim: Intent = {
  key: "withdraw",
  message: { case: "leaveLobby", value: {} },
  once: true,
  doneAlready: "not_seated",
};

export const answerClaim = (claim: string, allow: boolean): Intent => ({
  key: "answerClaim",
  message: { case: "answerClaim", value: { claim, allow } },
  once: true,
});

export const leave: Intent = { key: "leave", message: { case: "leaveLobby", value: {} }, doneAlready: "not_seated" };

export const addBot = (agent?: string): Intent => ({
  key: "addBot",
  message: { case: "addBot", value: { agent } },
  once: true,
});

export const removeSeat = (seatId: string): Intent => ({
  key: "removeSeat",
  message: { case: "removeSeat", value: { seatId } },
  doneAlready: "no_such_seat",
});

export const removeWatcher = (watcherId: string): Intent => ({
  key: "removeWatcher",
  message: { case: "removeWatcher", value: { watcherId } },
  doneAlready: "no_such_watcher",
});

export const makeHost = (seatId: string): Intent => ({
  key: "makeHost",
  message: { case: "makeHost", value: { seatId } },
  once: true,
});

export const setOptions = ({ specialCards, ...change }: OptionChange, key?: string): Intent => ({
  key,
  message: { case: "setOptions", value: { ...change, specialCards: specialCards && { cards: specialCards } } },
});

export const start: Intent = { key: "start", message: { case: "startGame", value: {} } };

export const pause: Intent = { key: "pause", message: { case: "pauseGame", value: {} } };

export const resume: Intent = { key: "pause", message: { case: "resumeGame", value: {} } };

export const getHint = (seq: number): Intent => ({ key: "hint", message: { case: "getHint", value: { seq } } });

export const cover = (seatId: string): Intent => ({ key: "cover", message: { case: "coverSeat", value: { seatId } } });

export const reclaim: Intent = { key: "reclaim", message: { case: "reclaimSeat", value: {} } };

export const returnToLobby: Intent = { key: "return", message: { case: "returnToLobby", value: {} } };

export const chat = (text: string): Intent => ({ message: { case: "chat", value: { text } }, once: true });
