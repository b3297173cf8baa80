import { isAsked } from "../game/view";
import { isFull } from "../net/backoff";
import { Connection, type Network, type Status } from "../net/connection";
import { ErrorCode, type Incoming, type Outgoing, type Refusal, Stage, type Welcome } from "../net/protocol";
import * as intents from "./intents";
import { Joining } from "./joining";
import type { Link } from "./links";
import { type Move, Mover } from "./mover";
import { type Intent, isPending, Outbox, type Outcome } from "./outbox";
import { reasonFor } from "./refusals";
import { changes, initialState, isLive, noTable, type State } from "./state";

/** What a session needs of the browser. */
export interface Platform {
  network: Network;
  loadToken(): string | undefined;
  /** With no token, removes the stored one. */
  saveToken(token: string | undefined): void;
  /** Reloads the page if the server that has this version serves another client. */
  upgradeTo(version: string, seatToken?: string): void;
}

/** How long a finished trick lies on the table. The server's own pause is a little longer by default. */
export const CLOSING_MS = 1450;
const TOAST_MS = 5000;

/** Session joins the connection, the player's intents and the state that the screens show. */
export class Session {
  state = initialState;
  token: string | undefined;
  readonly joining: Joining;

  private readonly subscribers = new Set<() => void>();
  private readonly connection: Connection;
  private readonly outbox: Outbox;
  private readonly mover: Mover;
  /** The token of a personal link. It takes the place of `token` only once it has proved to hold a seat. */
  private offeredToken: string | undefined;
  /** A personal link's token that waits until `token` is known to hold no seat, or the player gives that seat up. */
  private waitingToken: string | undefined;
  /** The server forgets a watcher with the socket. */
  private watching: string | undefined;

  constructor(private readonly platform: Platform) {
    this.token = platform.loadToken();
    this.connection = new Connection(platform.network, {
      token: () => this.offeredToken ?? this.token,
      isIdle: () => this.state.synced && !this.state.lobby && this.outbox.isEmpty(),
      isAtRest: () => {
        const { synced, game } = this.state;
        return synced && this.outbox.isEmpty() && !(game && isAsked(game));
      },
      statusChanged: (status) => this.statusChanged(status),
      received: (message) => this.received(message),
    });
    const send = this.connection.send.bind(this.connection);
    this.outbox = new Outbox(send, (pending) => this.update({ pending }));
    const request = this.request.bind(this);
    this.mover = new Mover(
      request,
      (refusal) => this.explain(refusal),
      (moving) => this.update({ moving }),
    );
    const update = this.update.bind(this);
    this.joining = new Joining({ state: () => this.state, update, request, ask: this.ask.bind(this) });
  }

  subscribe(subscriber: () => void): () => void {
    this.subscribers.add(subscriber);
    return () => this.subscribers.delete(subscriber);
  }

  /** Connects, and follows a link if there is one. It also takes the seat back from another tab. */
  open(link?: Link): void {
    // What was asked before the link, such as a claim at another table, is not asked again behind it.
    if (link) this.outbox.clear();
    if (link?.to === "seat" && (this.token ?? link.value) === link.value) this.offeredToken = link.value;
    else if (link?.to === "seat") this.waitingToken = link.value;
    if (link?.to === "watch") this.watching = link.value;
    if (link?.to === "join") this.update({ invite: { code: link.value }, obstacle: undefined });
    this.update({ arriving: (this.offeredToken ?? this.watching ?? this.token) !== undefined });
    this.connection.connect();
  }

  check(): void {
    this.connection.check();
  }

  /** Sends a request, and leaves it to the caller to show what came of it. */
  request(intent: Intent): Promise<Outcome> {
    return this.outbox.ask(intent);
  }

  /** Resolves to whether it was carried out. If not, a toast says why. */
  async ask(intent: Intent): Promise<boolean> {
    const outcome = await this.request(intent);
    this.explain(outcome, intent.message);
    return outcome === "done";
  }

  move(move: Move): boolean {
    const { game } = this.state;
    return game !== undefined && isLive(this.state) && this.mover.move(game.seq, move);
  }

  async leaveResult(): Promise<void> {
    const { lobby } = this.state;
    const needsAsking = lobby?.you !== undefined && lobby.stage === Stage.FINISHED;
    if (!needsAsking || (await this.ask(intents.returnToLobby))) this.update({ result: undefined });
  }

  /** Follows the personal link that waits. */
  takeOtherSeat(): void {
    this.offeredToken = this.waitingToken;
    this.forgetOtherSeat();
    this.outbox.clear();
    this.connection.connect();
  }

  forgetOtherSeat(): void {
    this.waitingToken = undefined;
    this.update({ otherSeat: false });
  }

  /** Takes the token off this device. The seat stays at its table, as that of a player who is away. */
  forgetSeat(): void {
    if (this.platform.loadToken() === this.token) this.platform.saveToken(undefined);
    this.token = this.offeredToken = this.watching = undefined;
    this.outbox.clear();
    this.mover.forget();
    this.update({ ...noTable, invite: undefined, alert: "forgotten", arriving: false });
    this.connection.connect();
  }

  dismiss(what: "invite" | "alert"): void {
    this.update({ [what]: undefined, obstacle: undefined });
  }

  dismissAnnouncement(): void {
    this.update({ announcement: undefined });
  }

  private statusChanged(status: Status): void {
    if (status.is === "live" || status.is === "silent") {
      this.update({ status });
      return;
    }
    this.outbox.close();
    this.mover.hold();
    // A full server lets a seated player in while it can, so whoever it turns away belongs on the start page.
    const turnedAway = status.is === "waiting" && isFull(status.after);
    if (turnedAway && this.waitingToken !== undefined) this.update({ otherSeat: true });
    this.update({ status, synced: false, arriving: this.state.arriving && !turnedAway });
  }

  private received(message: Incoming): void {
    const { lobby } = this.state;
    this.update(changes(this.state, message, performance.now()));
    switch (message.case) {
      case "welcome":
        this.welcomed(message.value);
        break;
      case "lobbyState":
        this.watching = message.value.you === undefined ? message.value.code : undefined;
        if (!this.watching && this.token && lobby?.you === undefined) this.platform.saveToken(this.token);
        break;
      case "gameState":
        this.mover.saw(message.value);
        break;
      case "left":
        this.watching = undefined;
        break;
      case "ack":
        this.outbox.settle(message.value.requestId, "done");
        break;
      case "error":
        this.refused(message.value);
        break;
    }
    if (!this.state.game) this.mover.forget();
    if (this.state.synced) this.outbox.open();
  }

  private welcomed({ token, code, version, needsPassword }: Welcome): void {
    if (this.waitingToken !== undefined && code === undefined) {
      this.takeOtherSeat();
      return;
    }
    const linkFailed = this.offeredToken !== undefined && code === undefined;
    this.offeredToken = undefined;
    if (linkFailed) this.update({ alert: "linkExpired" });
    if (linkFailed && this.token !== undefined) {
      this.connection.connect();
      return;
    }
    // Another tab may have stored a token since, which one without a seat must not displace.
    const stored = this.platform.loadToken();
    if (code !== undefined || stored === undefined || stored === this.token) this.platform.saveToken(token);
    this.token = token;
    this.platform.upgradeTo(version, code === undefined ? undefined : token);
    this.update({ needsPassword, otherSeat: this.waitingToken !== undefined });
    if (code !== undefined) {
      // A link to watch another table gets the same dialog as an invitation to one.
      if (this.watching) this.update({ invite: { code: this.watching } });
      return;
    }
    if (this.watching) {
      void this.watchAgain(this.watching);
      return;
    }
    const lostSeat = this.state.lobby !== undefined && !isPending(this.state.pending, intents.leave);
    this.update({ ...noTable, synced: true, alert: lostSeat ? "closed" : this.state.alert });
  }

  private async watchAgain(code: string): Promise<void> {
    const { message } = intents.watch(code);
    const outcome = await this.outbox.ask({ message, once: true }, true);
    // If the socket has gone meanwhile, the next one asks again.
    const hasSocket = this.state.status.is === "live" || this.state.status.is === "silent";
    if (outcome === "done" || outcome === "ignored" || !hasSocket) return;
    this.watching = undefined;
    this.update({ ...noTable, synced: true, invite: { code }, obstacle: reasonFor(outcome, message) });
    this.outbox.open();
  }

  private refused(refusal: Refusal): void {
    if (refusal.requestId !== undefined) this.outbox.settle(refusal.requestId, refusal);
    else if (refusal.code !== ErrorCode.GAME_FAILED) this.explain(refusal);
  }

  private explain(outcome: Outcome, asked?: Outgoing): void {
    const is = reasonFor(outcome, asked);
    if (is) this.update({ toast: { is } });
  }

  private update(change: Partial<State>): void {
    const before = this.state;
    this.state = { ...before, ...change, ...(change.synced && { arriving: false }) };
    if (change.toast) this.expire("toast", TOAST_MS);
    if (change.closing && change.closing !== before.closing) this.expire("closing", CLOSING_MS);
    for (const subscriber of this.subscribers) subscriber();
  }

  private expire(field: "toast" | "closing", ms: number): void {
    const shown = this.state[field];
    setTimeout(() => this.state[field] === shown && this.update({ [field]: undefined }), ms);
  }
}
