import { isFull, type Outage, retryDelay } from "./backoff";
import { decode, ErrorCode, encode, type Incoming, type Outgoing, type Refusal, subprotocols } from "./protocol";

export type Status =
  | { is: "connecting"; after?: Outage }
  | { is: "live" }
  /** The socket is open, but a ping is overdue. */
  | { is: "silent" }
  | { is: "waiting"; after: Outage; until: number }
  /** The token connected elsewhere. Only `connect` ends this. */
  | { is: "replaced" };

export type Socket = Pick<WebSocket, "send" | "close" | "onopen" | "onmessage" | "onclose">;

export interface Network {
  /** Names this tab to the server, which lets it take over from its own older socket. */
  device: string;
  /** A cluster's load balancer sends sockets with the same route to the same node. */
  openSocket(subprotocols: string[], route: number): Socket;
  /** Whether the server answers a plain HTTP request. */
  probe(): Promise<boolean>;
}

export interface Listener {
  token(): string | undefined;
  /** The player is at no table and awaits no answer. */
  isIdle(): boolean;
  /** A moment without a socket would go unnoticed: nothing is under way, and the player is not asked to move. */
  isAtRest(): boolean;
  statusChanged(status: Status): void;
  received(message: Incoming): void;
}

const WELCOME_WITHIN_MS = 10_000;
const PING_AFTER_MS = 2500;
/** Thousands of people who wait on the start page must cost a busy server little. */
const IDLE_PING_AFTER_MS = 15_000;
const SILENT_AFTER_MS = 1500;
const LOST_AFTER_MS = 3500;
/** A socket that dies sooner counts as one more failure, so that a server which accepts and drops is not hammered. */
const STABLE_AFTER_MS = 5000;
const BRIEF_WAIT_MS = 3000;
/** A socket that comes up later than this after a person asked for it may find them at another device. */
const ASKED_FOR_MS = 15_000;
/**
 * Firefox delays each handshake after a failed one, in the end by a minute. So after this many sockets that never
 * opened, the next waits until the server answers a probe.
 */
const PROBE_AFTER_FAILURES = 2;

const MAX_ROUTE = 2 ** 31 - 1;

const CLOSE_RESTART = 1012;
const CLOSE_TRY_LATER = 1013;
const CLOSE_REPLACED = 4001;

/**
 * Connection owns the socket, and alone decides when to open another.
 *
 * It has one timer, for whatever it awaits: the welcome, the time to ping, the pong or the next attempt.
 */
export class Connection {
  private status: Status = { is: "connecting" };
  private socket: Socket | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private welcomedAt: number | undefined;
  private heardAt = 0;
  private pinging = false;
  private idle = false;
  private failures = 0;
  /** Sockets made since one last opened. */
  private unopened = 0;
  /** Until then, or until the welcome, a socket counts as one that a person asked for. */
  private askedUntil = 0;
  private lastOutage: Outage | undefined;
  private notBefore = 0;
  /** The latest message, if that was a refusal: its wait and its cause belong to a close that follows. */
  private refusal: Refusal | undefined;
  private inCluster = false;
  /** The route to the table's node, until there is a good moment to take it. */
  private suggestedRoute: number | undefined;
  /** The socket that a rerouted one replaces. The server closes it, so that the table never sees the player go. */
  private superseded: Socket | undefined;
  /** The socket has taken a suggested route, and has not been welcomed yet. */
  private tryingRoute = false;

  constructor(
    private readonly network: Network,
    private readonly listener: Listener,
    private readonly random: () => number = Math.random,
  ) {}

  /** Opens a socket now, in place of any other, because a person asked. Only such a socket takes a seat from another device. */
  connect(): void {
    this.askedUntil = Date.now() + ASKED_FOR_MS;
    this.dial();
  }

  /** Sends nothing before the welcome. Whoever needs an answer sends again after the next one. */
  send(message: Outgoing, requestId?: number): void {
    if (this.welcomedAt === undefined) return;
    this.socket?.send(encode(message, requestId));
    if (this.idle && !this.pinging) this.awaitSilence();
  }

  /** Finds out at once whether the server is there: the network has changed, or the page has woken. */
  check(): void {
    const now = Date.now();
    if (this.status.is === "waiting") {
      if (!isFull(this.status.after) && now >= this.notBefore) this.attempt();
    } else if (this.welcomedAt !== undefined) {
      if (now - this.heardAt > this.pingAfterMs() + SILENT_AFTER_MS) this.setStatus({ is: "silent" });
      if (!this.pinging) this.ping();
    }
  }

  private attempt(): void {
    if (this.unopened < PROBE_AFTER_FAILURES) {
      this.dial();
      return;
    }
    // A probe may hang in a network that drops everything, so the next one does not wait for it.
    this.retry("lost");
    const { unopened } = this;
    void this.network.probe().then((answered) => answered && this.unopened === unopened && this.dial());
  }

  /** Any other socket takes a random route, so that a node which has failed the player is not chosen again. */
  private reroute(route: number): void {
    const old = this.detach();
    this.dial(route);
    this.superseded = old;
    this.tryingRoute = true;
  }

  /** The table's node does not take the socket. The old one still holds the seat while any other node is tried. */
  private abandonRoute(): void {
    const old = this.superseded;
    this.superseded = undefined;
    this.dial();
    this.superseded = old;
  }

  private dial(route = 1 + Math.floor(this.random() * MAX_ROUTE)): void {
    this.hangUp();
    this.unopened++;
    this.setStatus({ is: "connecting", after: this.status.is === "waiting" ? this.status.after : undefined });
    this.after(WELCOME_WITHIN_MS, () => this.retry("lost"));
    const token = this.listener.token();
    const socket = this.network.openSocket(subprotocols(token), route);
    socket.onopen = () => {
      this.unopened = 0;
      const automatic = Date.now() > this.askedUntil;
      socket.send(encode({ case: "hello", value: { token, device: this.network.device, automatic } }));
    };
    socket.onmessage = (event) => this.read(event.data);
    socket.onclose = (event) => this.closed(event.code);
    this.socket = socket;
  }

  private read(data: ArrayBuffer): void {
    let message: Incoming;
    try {
      message = decode(data);
    } catch {
      // It may have been a state, and a new socket brings all of those again.
      this.retry("lost");
      return;
    }
    this.refusal = message.case === "error" ? message.value : undefined;
    if (message.case === "error" && this.endedBy(message.value)) return;
    if (message.case === "welcome") {
      this.welcomedAt = Date.now();
      this.askedUntil = 0;
      this.tryingRoute = false;
      this.inCluster = message.value.cluster;
    }
    if (this.welcomedAt === undefined) return;

    this.heardAt = Date.now();
    this.pinging = false;
    // Being sent on again at once means that the load balancer ignores routes, or that the route has failed.
    const justRerouted = this.superseded !== undefined && this.heardAt - this.welcomedAt < STABLE_AFTER_MS;
    if (message.case === "reroute" && !justRerouted) this.suggestedRoute = message.value.route;
    if (message.case === "left") this.suggestedRoute = undefined;
    const socket = this.socket;
    this.listener.received(message);
    if (this.socket !== socket) return;
    this.awaitSilence();
    this.setStatus({ is: "live" });
    if (this.suggestedRoute !== undefined && this.listener.isAtRest()) this.reroute(this.suggestedRoute);
  }

  /** Acts on a refusal of the socket itself without waiting for the close, whose code a proxy may lose. */
  private endedBy({ code, cause }: Refusal): boolean {
    if (code === ErrorCode.REPLACED) this.stop();
    else if (cause === "banned") this.retry("banned");
    else if (code === ErrorCode.RESTARTING) this.retry("restarting");
    else if (code === ErrorCode.BUSY && this.welcomedAt === undefined) this.turnedAway();
    else return false;
    return true;
  }

  private closed(code: number): void {
    if (code === CLOSE_REPLACED) this.stop();
    else if (code === CLOSE_TRY_LATER) this.turnedAway();
    else this.retry(code === CLOSE_RESTART ? "restarting" : "lost");
  }

  /** A brief wait means a passing crush, which can befall a seated player too, and not a full server. */
  private turnedAway(): void {
    const { retryAfterMs = 0, cause } = this.refusal ?? {};
    if (retryAfterMs > 0 && retryAfterMs <= BRIEF_WAIT_MS) this.retry("lost");
    else this.retry(cause === "max_connections_per_ip" ? "addressFull" : "full");
  }

  private pingAfterMs(): number {
    return this.idle ? IDLE_PING_AFTER_MS : PING_AFTER_MS;
  }

  private awaitSilence(): void {
    this.idle = this.listener.isIdle();
    this.after(this.pingAfterMs(), () => this.ping());
  }

  private ping(): void {
    this.pinging = true;
    this.send({ case: "ping", value: {} });
    this.after(SILENT_AFTER_MS, () => {
      this.setStatus({ is: "silent" });
      this.after(LOST_AFTER_MS, () => this.retry("lost"));
      if (this.inCluster) this.leaveSilentNode();
    });
  }

  /** If the site answers while the socket does not, its node is frozen, and another is taking the table over. */
  private leaveSilentNode(): void {
    const { socket } = this;
    void this.network.probe().then((answered) => {
      if (answered && this.socket === socket && this.pinging) this.retry("lost");
    });
  }

  private retry(seen: Outage): void {
    if (this.tryingRoute && seen !== "banned") {
      this.abandonRoute();
      return;
    }
    // A page cannot read the 403 with which a banned address is refused, so a ban counts until the next welcome.
    const outage = seen === "lost" && this.lastOutage === "banned" && this.welcomedAt === undefined ? "banned" : seen;
    const now = Date.now();
    const wasStable = this.welcomedAt !== undefined && this.heardAt - this.welcomedAt >= STABLE_AFTER_MS;
    if (wasStable || (isFull(outage) && !isFull(this.lastOutage))) this.failures = 0;
    const retryAfterMs = this.refusal?.retryAfterMs ?? 0;
    const delay = retryDelay(outage, this.failures++, retryAfterMs, this.random());
    this.notBefore = now + retryAfterMs;
    this.lastOutage = outage;
    this.hangUp();
    this.after(delay, () => this.attempt());
    this.setStatus({ is: "waiting", after: outage, until: now + delay });
  }

  private stop(): void {
    this.hangUp();
    this.setStatus({ is: "replaced" });
  }

  private hangUp(): void {
    clearTimeout(this.timer);
    this.detach()?.close();
    this.superseded?.close();
    this.superseded = this.welcomedAt = this.refusal = this.suggestedRoute = undefined;
    this.tryingRoute = false;
  }

  /** Stops listening to the socket, and returns it. */
  private detach(): Socket | undefined {
    const { socket } = this;
    if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
    this.socket = undefined;
    return socket;
  }

  private after(ms: number, act: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(act, ms);
  }

  private setStatus(status: Status): void {
    if (status.is === this.status.is && (status.is === "live" || status.is === "silent")) return;
    this.status = status;
    this.listener.statusChanged(status);
  }
}
