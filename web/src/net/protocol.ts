// The wire: the generated types, and the two functions between them and bytes.
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { ClientMessageSchema } from "../gen/wizard/v1/client_pb";
import { type ServerMessage, ServerMessageSchema } from "../gen/wizard/v1/server_pb";

export type { Hint } from "../gen/wizard/v1/coach_pb";
export {
  As,
  Card,
  type Move as WireMove,
  type Options,
  Pace,
  Phase,
  type Play,
  Suit,
  Trump,
} from "../gen/wizard/v1/game_pb";
export {
  type ChatMessage,
  type Error as Refusal,
  ErrorCode,
  type GameState,
  type LastTrick,
  LeftReason,
  type LobbyInfo,
  type LobbySeat,
  type LobbyState,
  type Notice,
  NoticeKind,
  type OpenTable,
  type RoundScore,
  Stage,
  type Welcome,
} from "../gen/wizard/v1/server_pb";

/**
 * What an upgrade offers. With a token that holds a seat, the server does not charge the socket to the player's
 * address, which others may have used up. A token that is no valid subprotocol would make the browser throw.
 */
export function subprotocols(token: string | undefined): string[] {
  return ["wizard.v1.proto", ...(token && /^[\w.~-]+$/.test(token) ? [`wizard.token.${token}`] : [])];
}

export type Outgoing = NonNullable<MessageInitShape<typeof ClientMessageSchema>["kind"]>;
export type Incoming = ServerMessage["kind"];

export function encode(kind: Outgoing, requestId?: number): Uint8Array<ArrayBuffer> {
  return toBinary(ClientMessageSchema, create(ClientMessageSchema, { kind, requestId }));
}

/** A message of a type that this client does not know has no `case`. Unreadable bytes throw. */
export function decode(data: ArrayBuffer): Incoming {
  return fromBinary(ServerMessageSchema, new Uint8Array(data)).kind;
}
