import { Connection, type Socket, type Status } from "../net/connection";
import { ErrorCode, type Incoming, type Refusal, Stage, type Welcome } from "../net/protocol";
import * as intents from "./intents";
import type { Link } from "./links";
import { type Move, Mover } from "./mover";
import { type Intent, isPending, Outbox, type Outcome, unguarded } from "./outbox";
import { explain } from "./refusals";
import { changes, initialState, isLive, noTable, type State } from "./state";

/** What a session needs of the browser. */
export interface Platform {
  openSocket(): Socket;
  loadToken(): string | undefined;
  saveToken(token: string): void;
  /** Reloads the page if the server that has this version serves another client. */
  upgradeTo(version: string, seatToken?: string): void;
  saveRecord(code: string, text: string): void;
}

/** How long a finished trick lies on the table. The server's own pause is a little longer by default. */
export const CLOSING_MS = 1450;
const TOAST_MS = 5000;
const SEATS_AGAINST_BOTS = 4;

/** Session joins the connection, the player's intents and the state that the screens show. */
export class Session {
  state = initialState;
  token: string | undefined;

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
  private sockets = 0;

  constructor(private readonly platform: Platform) {
    this.token = platform.loadToken();
    this.connection = new Connection(() => platform.openSocket(), {
      token: () => this.offeredToken ?? this.token,
      isIdle: () => this.state.synced && !this.state.lobby && this.outbox.isEmpty(),
      statusChanged: (status) => this.statusChanged(status),
      received: (message) => this.received(message),
    });
    const send = this.connection.send.bind(this.connection);
    this.outbox = new Outbox(send, (pending) => this.update({ pending }));
    this.mover = new Mover(send, (moving) => this.update({ moving }));
  }

  subscribe(subscriber: () => void): () => void {
    this.subscribers.add(subscriber);
    return () => this.subscribers.delete(subscriber);
  }

  /** Connects, and follows a link if there is one. It also takes the seat back from another tab. */
  open(link?: Link): void {
    if (link?.to === "seat" && (this.token ?? link.value) === link.value) this.offeredToken = link.value;
    else if (link?.to === "seat") this.waitingToken = link.value;
    if (link?.to === "watch") this.watching = link.value;
    if (link?.to === "join") this.update({ invite: link.value, obstacle: undefined });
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

  /** Resolves to whether it was carried out. If not, the state says why. */
  async ask(intent: Intent): Promise<boolean> {
    const outcome = await this.request(intent);
    if (outcome === "unanswered") this.update({ toast: { is: "unanswered" } });
    else if (outcome === "tooMany") this.update({ toast: { is: "slowDown" } });
    else if (typeof outcome === "object") this.update(explain(outcome, intent.message));
    return outcome === "done";
  }

  /** Creates, joins or watches a table. */
  enter(intent: Intent): Promise<boolean> {
    if (!isPending(this.state.pending, intent)) this.update({ notice: undefined, obstacle: undefined });
    return this.ask(intent);
  }

  async playBots(name: string, password?: string): Promise<void> {
    if (this.state.preparing) return;
    this.update({ preparing: true });
    let going = await this.enter(intents.create(name, password));
    while (going && this.state.lobby && this.state.lobby.seats.length < SEATS_AGAINST_BOTS) {
      going = await this.ask(unguarded(intents.addBot(this.state.lobby)));
    }
    if (going) await this.ask(unguarded(intents.start));
    this.update({ preparing: false });
  }

  move(move: Move): boolean {
    const { game } = this.state;
    return game !== undefined && isLive(this.state) && this.mover.move(game.seq, move);
  }

  /** Takes a watcher to the form that asks for a name. */
  async sitDown(): Promise<void> {
    const invite = this.state.lobby?.code;
    if (await this.ask(intents.leave)) this.update({ invite });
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
    this.connection.connect();
  }

  forgetOtherSeat(): void {
    this.waitingToken = undefined;
    this.update({ otherSeat: false });
  }

  dismiss(what: "invite" | "notice"): void {
    this.update({ [what]: undefined, obstacle: undefined });
  }

  private statusChanged(status: Status): void {
    if (status.is === "live" || status.is === "silent") {
      this.update({ status });
      return;
    }
    this.outbox.setOpen(false);
    this.mover.hold();
    // A full server lets a seated player in while it can, so whoever it turns away belongs on the start page.
    const turnedAway = status.is === "waiting" && status.after === "full";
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
      case "gameRecord":
        this.platform.saveRecord(lobby?.code ?? "", message.value.text);
        break;
      case "error":
        this.refused(message.value);
        break;
    }
    if (!this.state.game) this.mover.forget();
    this.outbox.received(message);
    if (this.state.synced) this.outbox.setOpen(true);
  }

  private welcomed({ token, code, version, needsPassword }: Welcome): void {
    if (this.waitingToken !== undefined && code === undefined) {
      this.takeOtherSeat();
      return;
    }
    const linkFailed = this.offeredToken !== undefined && code === undefined;
    this.offeredToken = undefined;
    if (linkFailed) this.update({ notice: "linkExpired" });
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
      // A link to watch another table gets the same question as an invitation to one.
      if (this.watching) this.update({ invite: this.watching });
      return;
    }
    if (this.watching) void this.watchAgain(this.watching);
    else this.update({ ...noTable, synced: true, notice: this.state.lobby ? "closed" : this.state.notice });
  }

  private async watchAgain(code: string): Promise<void> {
    const socket = ++this.sockets;
    this.outbox.setOpen(true);
    const watches = await this.ask(unguarded(intents.watch(code)));
    if (watches || socket !== this.sockets || this.state.status.is !== "live") return;
    this.watching = undefined;
    this.update({ ...noTable, synced: true, invite: code });
  }

  private refused(refusal: Refusal): void {
    switch (refusal.code) {
      // The state that made a move stale, or that ended the game, says it all.
      case ErrorCode.STALE:
      case ErrorCode.GAME_FAILED:
        return;
      case ErrorCode.NOT_YOUR_TURN:
      case ErrorCode.ILLEGAL_MOVE:
        this.mover.forget();
        break;
      default:
        if (this.outbox.refused(refusal)) return;
        if (refusal.code !== ErrorCode.RATE_LIMITED && refusal.code !== ErrorCode.BUSY) this.mover.forget();
    }
    this.update(explain(refusal));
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
