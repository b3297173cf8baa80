import {
  type As,
  type Card,
  ErrorCode,
  type GameState,
  type Outgoing,
  Phase,
  type Refusal,
  type Suit,
} from "../net/protocol";
import { DOUBLE_CLICK_MS, type Intent, type Outcome } from "./outbox";

export type Move = { suit: Suit } | { bid: number } | { card: Card; as?: As } | { pass: Card };

/** A move that has been answered is `settling` for as long as a second click could still belong to it. */
export type Progress = "no" | "unanswered" | "settling";

const RESEND_AFTER_MS = 3000;

/**
 * Mover sends the player's move until it is refused for good, or a state shows that the game has moved on.
 *
 * A move names the seq that it answers, so a second copy can never become a second move.
 */
export class Mover {
  private pending: { seq: number; message: Outgoing } | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private settling = false;

  constructor(
    private readonly request: (intent: Intent) => Promise<Outcome>,
    private readonly refused: (refusal: Refusal) => void,
    private readonly progressed: (progress: Progress) => void,
  ) {}

  /** Returns false if the move comes from the second half of a double click. */
  move(seq: number, move: Move): boolean {
    if (this.pending || this.settling) return false;
    this.pending = { seq, message: messageFor(seq, move) };
    this.settling = true;
    setTimeout(() => {
      this.settling = false;
      this.report();
    }, DOUBLE_CLICK_MS);
    this.report();
    this.transmit();
    return true;
  }

  /** A move that was held while the socket was away goes out again, if the table still waits for it. */
  saw(game: GameState): void {
    if (!this.pending) return;
    if (game.seq !== this.pending.seq || game.paused || game.phase === Phase.FINISHED) this.forget();
    else if (this.timer === undefined) this.transmit();
  }

  /** Stops resending until the next state. */
  hold(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  forget(): void {
    if (!this.pending) return;
    this.hold();
    this.pending = undefined;
    this.report();
  }

  private report(): void {
    this.progressed(this.pending ? "unanswered" : this.settling ? "settling" : "no");
  }

  private transmit(): void {
    const move = this.pending;
    if (!move) return;
    this.timer = setTimeout(() => this.transmit(), RESEND_AFTER_MS);
    const copy = { message: move.message, once: true, answerWithinMs: RESEND_AFTER_MS };
    void this.request(copy).then((outcome) => this.pending === move && this.answered(outcome));
  }

  private answered(outcome: Outcome): void {
    if (outcome === "done") this.forget();
    if (typeof outcome !== "object") return;
    const mayPass = outcome.code === ErrorCode.BUSY || outcome.code === ErrorCode.RATE_LIMITED;
    if (!mayPass) this.forget();
    // The state that made a move stale says it all.
    if (outcome.code !== ErrorCode.STALE) this.refused(outcome);
  }
}

function messageFor(seq: number, move: Move): Outgoing {
  if ("suit" in move) return { case: "chooseTrump", value: { seq, ...move } };
  if ("bid" in move) return { case: "placeBid", value: { seq, ...move } };
  if ("pass" in move) return { case: "passCard", value: { seq, card: move.pass } };
  return { case: "playCard", value: { seq, ...move } };
}
