// What has happened and what has been said at the table, as far as this page has seen it.
import type { ChatMessage, Notice } from "../net/protocol";

export const MAX_NOTICES = 100;
export const MAX_CHAT_LINES = 100;

export interface Stamp {
  /** Counts up across notices and chat lines, so it gives their order and tells which are new. */
  serial: number;
  /** When it arrived, by Date.now. */
  at: number;
}

export interface TableNotice extends Notice, Stamp {
  /** The seat's number when the notice arrived, unless the seat had gone by then. */
  seat?: number;
  /** It is about this player's own seat. */
  mine: boolean;
}

export interface ChatLine extends ChatMessage, Stamp {
  mine: boolean;
}

export function withNotice(notices: TableNotice[], notice: TableNotice): TableNotice[] {
  return [...notices, notice].slice(-MAX_NOTICES);
}

/** Each new socket is sent the latest lines again. */
export function withChatLine(chat: ChatLine[], line: ChatLine): ChatLine[] {
  return chat.some(({ id }) => id === line.id) ? chat : [...chat, line].slice(-MAX_CHAT_LINES);
}
