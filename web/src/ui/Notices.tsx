import type { ComponentChildren } from "preact";
import type { Status } from "../net/connection";
import * as intents from "../session/intents";
import { isLive } from "../session/state";
import { language, t } from "../text";
import { Icon } from "./art/Icon";
import { Button, IconButton, IntentButton } from "./Button";
import { Dialog } from "./Dialog";
import { useNow, useSession } from "./hooks";
import { Hero } from "./start/Start";

/** Stands at the top of the page whenever what is shown may be out of date. */
export function ConnectionBanner() {
  const { state } = useSession();
  const { status } = state;
  const outage = outageOf(status);
  const shown = !isLive(state) && status.is !== "replaced";
  return (
    <div class="banner-slot" role="status">
      {shown && (
        <p class="banner" data-outage={outage}>
          <Icon name={outage === "full" ? "alert" : "spinner"} />
          <span>
            {t.connection[outage]} {status.is === "waiting" && outage === "full" && <Countdown until={status.until} />}
          </span>
        </p>
      )}
    </div>
  );
}

function outageOf(status: Status) {
  if (status.is === "silent") return "lost";
  return ("after" in status && status.after) || "connecting";
}

function Countdown({ until }: { until: number }) {
  const seconds = Math.max(1, Math.ceil((until - useNow()) / 1000));
  return <span aria-live="off">{t.connection.retryIn(seconds)}</span>;
}

export function Toasts() {
  const { toast } = useSession().state;
  return (
    <div class="toast-slot" role="alert">
      {toast && <p class="toast">{(language === "en" && toast.detail) || t.toasts[toast.is]}</p>}
    </div>
  );
}

export function Note({ children, onClose }: { children: ComponentChildren; onClose?: () => void }) {
  return (
    <div class="note" role="alert">
      <Icon name="alert" />
      <div>{children}</div>
      {onClose && <IconButton icon="close" label={t.close} onClick={onClose} />}
    </div>
  );
}

/** What has happened to the player's seat, if anything. */
export function SeatNotice() {
  const { session, state } = useSession();
  return state.notice ? <Note onClose={() => session.dismiss("notice")}>{t.notices[state.notice]}</Note> : null;
}

export function Replaced() {
  const { session } = useSession();
  return (
    <main class="start">
      <Hero />
      <section class="panel stack centred" role="alert">
        <h2>{t.connection.replaced}</h2>
        <p class="muted">{t.connection.replacedDetail}</p>
        <Button look="primary" onClick={() => session.open()}>
          {t.connection.playHere}
        </Button>
      </section>
    </main>
  );
}

/** Asks a player who has opened an invitation to one table while they are at another. */
export function OtherTable({ here, there }: { here: string; there: string }) {
  const { session, state } = useSession();
  const stay = () => session.dismiss("invite");
  return (
    <Dialog title={t.otherTable.title} onClose={stay}>
      <p>{t.otherTable.detail(here, there)}</p>
      {state.game?.you !== undefined && !state.result && <p>{t.menu.leaveDetail}</p>}
      <div class="row">
        <Button onClick={stay}>{t.menu.stay}</Button>
        <IntentButton look="danger" intent={intents.leave}>
          {t.otherTable.go}
        </IntentButton>
      </div>
    </Dialog>
  );
}

/** Asks a player who may have a seat and has opened somebody's personal link. */
export function OtherSeat() {
  const { session } = useSession();
  const stay = () => session.forgetOtherSeat();
  return (
    <Dialog title={t.otherSeat.title} onClose={stay}>
      <p>{t.otherSeat.detail}</p>
      <div class="row">
        <Button onClick={stay}>{t.menu.stay}</Button>
        <Button look="danger" onClick={() => session.takeOtherSeat()}>
          {t.otherSeat.go}
        </Button>
      </div>
    </Dialog>
  );
}
