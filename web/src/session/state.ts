// All that the screens show, and how each message from the server changes it.
import { closingView, isAsked } from "../game/view";
import type { Status } from "../net/connection";
import {
  ErrorCode,
  type GameState,
  type Hint,
  type Incoming,
  LeftReason,
  type LobbyInfo,
  type LobbySeat,
  type LobbyState,
  NoticeKind,
  type OpenTable,
  Phase,
  type RoundScore,
  Stage,
} from "../net/protocol";
import { type ChatLine, type TableNotice, withChatLine, withNotice } from "./history";
import * as intents from "./intents";
import type { Progress } from "./mover";
import { isPending } from "./outbox";
import type { Reason } from "./refusals";

/** A finished game, kept for as long as the player reads it, whatever the others do meanwhile. */
export interface Result {
  game: GameState;
  seats: LobbySeat[];
  rounds: RoundScore[];
}

/** Something that happened to the player's seat, shown until they dismiss it or move on. */
export type Alert = "removed" | "closed" | "gameFailed" | "linkExpired" | "forgotten";

/** An invitation that has been neither taken nor declined. With only a code, it has not been checked yet. */
export interface Invite {
  code: string;
  table?: LobbyInfo;
  /** Why the latest check failed. */
  problem?: Reason;
}

export interface State {
  status: Status;
  /** This socket has brought the present state of the player's table, or word that there is none. */
  synced: boolean;
  /** The page has just opened, and may have a table to return to. */
  arriving: boolean;
  acceptingGames: boolean;
  /** The bots that a host may add: the strengths, and then the outside programs. */
  agents: string[];
  defaultAgent: string;
  needsPassword: boolean;
  /** The server has chat switched on. */
  hasChat: boolean;
  /** The server keeps a list of open tables. */
  hasOpenTables: boolean;
  openTables: OpenTable[];
  lobby?: LobbyState;
  game?: GameState;
  /** When `game` arrived, by performance.now, which does not leap when the device's clock is set. */
  gameAt: number;
  rounds: RoundScore[];
  /** Shown in place of `game` while a finished trick lies on the table. */
  closing?: GameState;
  /** What the coach has said about a turn, until the game moves on. */
  hint?: Hint;
  result?: Result;
  /** The latest notices at this table, oldest first. */
  notices: TableNotice[];
  /** The latest chat lines at this table, oldest first. */
  chat: ChatLine[];
  /** The `serial` of the latest notice or chat line. */
  serial: number;
  /** The operator's latest announcement, until it is dismissed. */
  announcement?: string;
  invite?: Invite;
  /** The seat that this player has asked a table for. */
  claiming?: LobbySeat;
  /** A personal link has been opened by a player who may have a seat already, and they have not yet chosen. */
  otherSeat: boolean;
  /** A game against bots is being set up. */
  preparing: boolean;
  /** The keys of intents that await an answer. */
  pending: string[];
  moving: Progress;
  alert?: Alert;
  /** Why a table could not be entered. */
  obstacle?: Reason;
  toast?: { is: Reason };
}

const STRENGTHS = ["beginner", "heuristic", "search", "master"];

export const initialState: State = {
  status: { is: "connecting" },
  synced: false,
  arriving: false,
  acceptingGames: true,
  agents: STRENGTHS,
  defaultAgent: "",
  needsPassword: false,
  hasChat: false,
  hasOpenTables: false,
  openTables: [],
  gameAt: 0,
  rounds: [],
  notices: [],
  chat: [],
  serial: 0,
  otherSeat: false,
  preparing: false,
  pending: [],
  moving: "no",
};

export const noTable = {
  lobby: undefined,
  game: undefined,
  closing: undefined,
  hint: undefined,
  result: undefined,
  rounds: [],
  notices: [],
  chat: [],
};

export const isLive = (state: State): boolean => state.status.is === "live" && state.synced;

export const runningGame = ({ game }: State): GameState | undefined =>
  game?.phase === Phase.FINISHED ? undefined : game;

const alertByReason: Partial<Record<LeftReason, Alert>> = {
  [LeftReason.REMOVED]: "removed",
  [LeftReason.CLOSED]: "closed",
};

/** What a message changes. */
export function changes(state: State, message: Incoming, now: number): Partial<State> {
  switch (message.case) {
    case "welcome":
      return { hasChat: message.value.chat, hasOpenTables: message.value.openTables };
    case "serverStatus": {
      const { acceptingGames, agents, defaultAgent } = message.value;
      return { acceptingGames, agents: offered(agents), defaultAgent };
    }
    case "tables":
      return { openTables: message.value.tables };
    case "lobbyInfo":
      return message.value.code === state.invite?.code
        ? { invite: { code: message.value.code, table: message.value } }
        : {};
    case "lobbyState":
      return lobbyChanges(state, message.value);
    case "scoreboard":
      return { rounds: message.value.rounds };
    case "gameState": {
      const hint = state.hint?.seq === message.value.seq ? state.hint : undefined;
      return { ...gameChanges(state, message.value), hint, gameAt: now };
    }
    case "hint":
      return message.value.seq === state.game?.seq ? { hint: message.value } : {};
    case "notice": {
      const notice = { ...message.value, ...stamp(state, message.value.seatId) };
      const announcement = notice.kind === NoticeKind.ANNOUNCEMENT ? notice.text : state.announcement;
      return { serial: notice.serial, notices: withNotice(state.notices, notice), announcement };
    }
    case "chatMessage": {
      const line = { ...message.value, ...stamp(state, message.value.seatId) };
      return { serial: line.serial, chat: withChatLine(state.chat, line) };
    }
    case "left":
      return { ...noTable, synced: true, alert: alertByReason[message.value.reason] };
    case "error":
      if (message.value.code !== ErrorCode.GAME_FAILED) return {};
      return { game: undefined, closing: undefined, alert: "gameFailed" };
    default:
      return {};
  }
}

/** The bot that plays at random is there for tests, and is no fun to play against. */
function offered(agents: string[]): string[] {
  return agents.length > 0 ? agents.filter((agent) => agent !== "random") : STRENGTHS;
}

function stamp({ lobby, serial }: State, seatId: string | undefined) {
  const index = lobby?.seats.findIndex(({ id }) => id === seatId) ?? -1;
  return { serial: serial + 1, at: Date.now(), seat: index < 0 ? undefined : index, mine: index === lobby?.you };
}

function lobbyChanges(state: State, lobby: LobbyState): Partial<State> {
  const entered = lobby.code !== state.lobby?.code;
  return {
    ...(entered && { ...(state.lobby && noTable), obstacle: undefined, openTables: [] }),
    ...(lobby.stage === Stage.GATHERING && { game: undefined }),
    lobby,
    synced: state.synced || lobby.stage !== Stage.RUNNING,
    invite: state.invite?.code === lobby.code ? undefined : state.invite,
  };
}

/** A finished trick is cleared away early by the next move, or when a short pause ends with this player's turn. */
function closingAfter({ game: before, closing, rounds }: State, game: GameState): GameState | undefined {
  if (before?.seq !== game.seq) return closingView(before, game, rounds);
  return isAsked(game) && !isAsked(before) ? undefined : closing;
}

function gameChanges(state: State, game: GameState): Partial<State> {
  const { lobby, game: before } = state;
  if (!lobby) return {};
  const closing = closingAfter(state, game);
  if (game.phase !== Phase.FINISHED) {
    // A new game brings no scoreboard, so the rounds of the one before are dropped here.
    const rounds = state.rounds.slice(0, game.round - 1);
    // Only the player who has started this game has chosen to leave the last one's result.
    const result = isPending(state.pending, intents.start) ? undefined : state.result;
    return { game, closing, rounds, result, synced: true, alert: before && state.alert };
  }
  const cameLate = lobby.you !== undefined && lobby.you >= game.seats.length;
  const isRepeat =
    before?.phase === Phase.FINISHED &&
    before.result === game.result &&
    game.seats.every(({ score }, seat) => score === before.seats[seat]?.score);
  const result = isRepeat || cameLate ? state.result : { game, seats: lobby.seats, rounds: state.rounds };
  return { game, closing, result, synced: true };
}
