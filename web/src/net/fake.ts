// A socket for unit tests, whose other end is the test.
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { type ClientMessage, ClientMessageSchema } from "../gen/wizard/v1/client_pb";
import { ServerMessageSchema } from "../gen/wizard/v1/server_pb";
import type { Network, Socket } from "./connection";
import type { ErrorCode } from "./protocol";

type Said = NonNullable<MessageInitShape<typeof ServerMessageSchema>["kind"]>;

type Kind = ClientMessage["kind"]["case"];

export class FakeSocket {
  onopen: (() => void) | null = null;
  onmessage: ((event: { data: ArrayBuffer }) => void) | null = null;
  onclose: ((event: { code: number }) => void) | null = null;
  sent: ClientMessage["kind"][] = [];
  /** The number of the latest request of each kind. */
  private readonly ids = new Map<Kind, number>();
  closed = false;
  answersPings = true;

  constructor(
    readonly subprotocols: string[],
    readonly route: number,
  ) {}

  send(data: Uint8Array): void {
    const { kind, requestId } = fromBinary(ClientMessageSchema, data);
    this.sent.push(kind);
    if (requestId !== undefined) this.ids.set(kind.case, requestId);
    if (kind.case === "ping" && this.answersPings) setTimeout(() => this.say({ case: "pong", value: {} }));
  }

  close(): void {
    this.closed = true;
  }

  say(...messages: Said[]): void {
    for (const kind of messages) {
      this.onmessage?.({ data: toBinary(ServerMessageSchema, create(ServerMessageSchema, { kind })).buffer });
    }
  }

  welcome(value: { token?: string; code?: string; openTables?: boolean; cluster?: boolean } = {}): void {
    this.onopen?.();
    this.say({ case: "welcome", value: { token: "token", ...value } });
  }

  /** Sends an error that answers no request. */
  refuse(code: ErrorCode, retryAfterMs = 0, cause?: string): void {
    this.say({ case: "error", value: { code, retryAfterMs, cause } });
  }

  /** Answers the latest request of a kind: with an ack, or with the error if one is given. */
  answer(kind: Kind, error?: { code: ErrorCode; cause?: string }): void {
    const requestId = this.ids.get(kind);
    if (requestId === undefined) throw new Error(`no ${kind} was sent`);
    this.say(error ? { case: "error", value: { ...error, requestId } } : { case: "ack", value: { requestId } });
  }

  drop(code = 1006): void {
    this.onclose?.({ code });
  }

  count(kind: Kind): number {
    return this.sent.filter((message) => message.case === kind).length;
  }
}

/** Opens fake sockets, and remembers them. */
export class FakeNetwork implements Network {
  device = "tab";
  sockets: FakeSocket[] = [];

  answersProbes = true;

  probe = async (): Promise<boolean> => this.answersProbes;

  openSocket = (subprotocols: string[], route: number): Socket => {
    const socket = new FakeSocket(subprotocols, route);
    this.sockets.push(socket);
    return socket as unknown as Socket;
  };

  get latest(): FakeSocket {
    const socket = this.sockets.at(-1);
    if (!socket) throw new Error("no socket was opened");
    return socket;
  }
}
