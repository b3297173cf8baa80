// The cue for the player's own turn: the title, a chime and a buzz. A browser may forbid the last two.
import { recall, remember } from "./browser";
import { isAsked, isCovered } from "./game/view";
import type { Session } from "./session/session";
import { isLive } from "./session/state";
import { t } from "./text";

const CHIME_HZ = [659, 988];
const BUZZ_MS = 80;

let audio: AudioContext | undefined;
let muted = recall("muted") === "yes";

export const isMuted = (): boolean => muted;

export function setMuted(value: boolean): void {
  muted = value;
  remember("muted", value ? "yes" : "no");
}

export function cueMyTurns(session: Session): void {
  // A page may make sound only with a context that was started by a click or a key.
  for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => harmlessly(allowSound));

  let cuedSeq: number | undefined;
  session.subscribe(() => {
    const { game } = session.state;
    const playing = game?.turn !== undefined && !game.paused && isLive(session.state);
    const covered = playing && isCovered(game);
    const myTurn = playing && isAsked(game) && !covered;
    const title = myTurn ? `● ${t.table.yourTurn} – Wizard` : covered ? `${t.table.youAreCovered} – Wizard` : "Wizard";
    if (document.title !== title) document.title = title;
    if (game?.seq !== cuedSeq) cuedSeq = undefined;
    if (!myTurn || cuedSeq !== undefined) return;
    cuedSeq = game.seq;
    if (muted) return;
    harmlessly(chime);
    harmlessly(() => navigator.vibrate(BUZZ_MS));
  });
}

function harmlessly(attempt: () => unknown): void {
  Promise.resolve()
    .then(attempt)
    .catch(() => {});
}

function allowSound(): Promise<void> | undefined {
  if (muted) return undefined;
  audio ??= new AudioContext();
  return audio.resume();
}

function chime(): void {
  // Notes given to a suspended context would all sound at the next click.
  if (audio?.state !== "running") return;
  for (const [index, frequency] of CHIME_HZ.entries()) {
    const start = audio.currentTime + index * 0.11;
    const note = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, start);
    volume.gain.linearRampToValueAtTime(0.15, start + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.45);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.5);
  }
}
