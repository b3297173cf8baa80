// A socket for unit tests, whose other end is the test.
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { type ClientMessage, ClientMessageSchema } from "../gen/wizard/v1/client_pb";
import { ServerMessageSchema } from "../gen/wizard/v1/server_pb";
import type { Socket } from "./connection";
import type { ErrorCode } from "./protocol";

type Said = NonNullable<MessageInitShape<typeof ServerMessageSchema>["kind"]>;

export class FakeSocket {
  onopen: (() => void) | null = null;
  onmessage: ((event: { data: ArrayBuffer }) => void) | null = null;
  onclose: ((event: { code: number }) => void) | null = null;
  sent: ClientMessage["kind"][] = [];
  closed = false;
  answersPings = true;

  send(data: Uint8Array): void {
    const { kind } = fromBinary(ClientMessageSchema, data);
    this.sent.push(kind);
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

  welcome(value: { token?: string; code?: string } = {}): void {
    this.onopen?.();
    this.say({ case: "welcome", value: { token: "token", ...value } });
  }

  refuse(code: ErrorCode, retryAfterMs = 0): void {
    this.say({ case: "error", value: { code, retryAfterMs } });
  }

  drop(code = 1006): void {
    this.onclose?.({ code });
  }

  count(kind: ClientMessage["kind"]["case"]): number {
    return this.sent.filter((message) => message.case === kind).length;
  }
}

/** Opens fake sockets, and remembers them. */
export class FakeNetwork {
  sockets: FakeSocket[] = [];

  open = (): Socket => {
    const socket = new FakeSocket();
    this.sockets.push(socket);
    return socket as unknown as Socket;
  };

  get latest(): FakeSocket {
    const socket = this.sockets.at(-1);
    if (!socket) throw new Error("no socket was opened");
    return socket;
  }
}
