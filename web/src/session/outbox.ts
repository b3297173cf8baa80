import type { Outgoing, Refusal } from "../net/protocol";

/** Something that the player wants of the server. */
export interface Intent {
  message: Outgoing;
  /** While an intent is pending, another with its key is ignored, and so the control that asks for it must be off. */
  key?: string;
  /** A second copy would do harm, so it is not sent again on a new socket. */
  once?: boolean;
  /** The cause of a refusal which means that there was nothing left to do. A second copy gets it. */
  doneAlready?: string;
  answerWithinMs?: number;
}

/** After "unanswered" the request may have happened or not. After all the others but "done" it has not. */
export type Outcome = "done" | "ignored" | "tooMany" | "unanswered" | Refusal;

interface Request {
  id: number;
  intent: Intent;
  /** It has gone out on the present socket. */
  sent: boolean;
  timer?: ReturnType<typeof setTimeout>;
  finish(outcome: Outcome): void;
}

const MAX_PENDING = 16;
/** The server answers every request but one that its rate limit has dropped unread. */
const ANSWER_WITHIN_MS = 15_000;
/** A near server answers between the two clicks of a double click, so a key stays pending at least this long. */
export const DOUBLE_CLICK_MS = 400;

export const isPending = (keys: string[], { key }: Intent): boolean => key !== undefined && keys.includes(key);

/** For a request that does not come from a click, and so is never the second half of a double click. */
export const withoutKey = (intent: Intent): Intent => ({ ...intent, key: undefined });

/** Outbox numbers each request, and keeps it until the ack or the error with that number has come. */
export class Outbox {
  private readonly requests = new Map<number, Request>();
  private lastId = 0;
  private keys: string[] = [];
  private isOpen = false;

  constructor(
    private readonly send: (message: Outgoing, requestId: number) => void,
    private readonly pendingChanged: (keys: string[]) => void,
  ) {}

  /** An `urgent` request goes out though the outbox is closed, ahead of those that wait. */
  ask(intent: Intent, urgent = false): Promise<Outcome> {
    if (isPending(this.keys, intent)) return Promise.resolve("ignored");
    if (this.requests.size >= MAX_PENDING && !urgent) return Promise.resolve("tooMany");
    const outcome = new Promise<Outcome>((finish) => {
      const request = { id: ++this.lastId, intent, sent: false, finish };
      this.requests.set(request.id, request);
      if (this.isOpen || urgent) this.transmit(request);
      else this.startTimer(request);
    });
    if (intent.key !== undefined) this.holdKey(intent.key, outcome);
    return outcome;
  }

  isEmpty(): boolean {
    return this.requests.size === 0;
  }

  /** Sends what waits, in the order in which it was asked. */
  open(): void {
    this.isOpen = true;
    for (const request of this.requests.values()) if (!request.sent) this.transmit(request);
  }

  /** The socket has gone, and with it every answer that was still to come. */
  close(): void {
    this.isOpen = false;
    for (const request of this.requests.values()) {
      if (request.sent && request.intent.once) this.settle(request.id, "unanswered");
      request.sent = false;
    }
  }

  /** Forgets every request, so that none goes out on the next socket. */
  clear(): void {
    for (const id of this.requests.keys()) this.settle(id, "ignored");
  }

  settle(id: number, outcome: Outcome): void {
    const request = this.requests.get(id);
    if (!request) return;
    this.requests.delete(id);
    clearTimeout(request.timer);
    const { doneAlready } = request.intent;
    const isDone = typeof outcome === "object" && doneAlready !== undefined && outcome.cause === doneAlready;
    request.finish(isDone ? "done" : outcome);
  }

  private transmit(request: Request): void {
    request.sent = true;
    this.startTimer(request);
    this.send(request.intent.message, request.id);
  }

  private startTimer(request: Request): void {
    const { answerWithinMs = ANSWER_WITHIN_MS } = request.intent;
    clearTimeout(request.timer);
    request.timer = setTimeout(() => this.settle(request.id, "unanswered"), answerWithinMs);
  }

  private holdKey(key: string, outcome: Promise<Outcome>): void {
    const clicksOver = new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK_MS));
    this.setKeys([...this.keys, key]);
    void Promise.all([outcome, clicksOver]).then(() => this.setKeys(this.keys.filter((other) => other !== key)));
  }

  private setKeys(keys: string[]): void {
    this.keys = keys;
    this.pendingChanged(keys);
  }
}
