// Each intent, with the message from the server that shows it has been carried out.
import { type GameState, type Incoming, type LobbyState, type Options, Stage } from "../net/protocol";
import type { Intent } from "./outbox";

export type OptionChange = Partial<Omit<Options, "$typeName" | "$unknown">>;

const lobbyWhere = (holds: (lobby: LobbyState) => boolean) => (message: Incoming) =>
  message.case === "lobbyState" && holds(message.value);
const gameWhere = (holds: (game: GameState) => boolean) => (message: Incoming) =>
  message.case === "gameState" && holds(message.value);
const seated = lobbyWhere((lobby) => lobby.you !== undefined);

export const create = (name: string, password?: string): Intent => ({
  key: "enter",
  message: { case: "createLobby", value: { name, password } },
  answeredBy: seated,
});

export const join = (code: string, name: string): Intent => ({
  key: "enter",
  message: { case: "joinLobby", value: { code, name } },
  answeredBy: seated,
});

export const watch = (code: string): Intent => ({
  key: "watch",
  message: { case: "watchLobby", value: { code } },
  answeredBy: lobbyWhere(() => true),
});

export const leave: Intent = {
  key: "leave",
  message: { case: "leaveLobby", value: {} },
  answeredBy: (message) => message.case === "left",
};

export const addBot = (before: LobbyState, agent?: string): Intent => ({
  key: "addBot",
  message: { case: "addBot", value: { agent } },
  answeredBy: lobbyWhere((lobby) => lobby.seats.length > before.seats.length),
  once: true,
});

export const removeSeat = (before: LobbyState, seat: number): Intent => ({
  key: "removeSeat",
  message: { case: "removeSeat", value: { seat } },
  answeredBy: lobbyWhere((lobby) => lobby.seats.length < before.seats.length || lobby.seats[seat]?.bot === true),
  once: true,
});

export const setOptions = (change: OptionChange, key?: string): Intent => ({
  key,
  message: { case: "setOptions", value: change },
  answeredBy: lobbyWhere(({ options }) =>
    Object.entries(change).every(([name, value]) => options?.[name as keyof OptionChange] === value),
  ),
});

export const start: Intent = {
  key: "start",
  message: { case: "startGame", value: {} },
  answeredBy: gameWhere((game) => game.turn !== undefined),
};

export const pause: Intent = {
  key: "pause",
  message: { case: "pauseGame", value: {} },
  answeredBy: gameWhere((game) => game.paused),
};

export const resume: Intent = {
  key: "pause",
  message: { case: "resumeGame", value: {} },
  answeredBy: gameWhere((game) => !game.paused),
};

export const cover = (seat: number): Intent => ({
  key: "cover",
  message: { case: "coverSeat", value: { seat } },
  answeredBy: gameWhere((game) => game.turn !== seat || game.seats[seat]?.standIn === true),
});

export const reclaim: Intent = {
  key: "reclaim",
  message: { case: "reclaimSeat", value: {} },
  answeredBy: gameWhere((game) => game.you === undefined || !game.seats[game.you]?.standIn),
};

export const returnToLobby: Intent = {
  key: "return",
  message: { case: "returnToLobby", value: {} },
  answeredBy: lobbyWhere((lobby) => lobby.stage !== Stage.FINISHED),
};

export const chat = (text: string): Intent => ({
  message: { case: "chat", value: { text } },
  answeredBy: (message) => message.case === "chatMessage" && !message.value.earlier,
  once: true,
});

export const getRecord: Intent = {
  key: "record",
  message: { case: "getRecord", value: {} },
  answeredBy: (message) => message.case === "gameRecord",
};
