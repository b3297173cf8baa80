import { useState } from "preact/hooks";
import { isFull } from "../net/backoff";
import type { Status } from "../net/connection";
import { isLive } from "../session/state";
import { t } from "../text";
import { Icon } from "./art/Icon";
import { Button } from "./Button";
import { Confirm } from "./Confirm";
import { Dialog } from "./Dialog";
import { useEverySecond, useSession } from "./hooks";
import { Hero } from "./start/Hero";

/** Stands at the top of the page whenever what is shown may be out of date. */
export function ConnectionBanner() {
  const { state } = useSession();
  const { status } = state;
  const outage = outageOf(status);
  const full = outage !== "connecting" && isFull(outage);
  const shown = !isLive(state) && status.is !== "replaced";
  return (
    <div class="banner-slot" role="status">
      {shown && (
        <p class="banner" data-outage={outage} data-full={full}>
          <Icon name={full || outage === "banned" ? "alert" : "spinner"} />
          <span>
            {t.connection[outage]} {status.is === "waiting" && full && <Countdown until={status.until} />}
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
  useEverySecond();
  const seconds = Math.max(1, Math.ceil((until - Date.now()) / 1000));
  return <span aria-live="off">{t.connection.retryIn(seconds)}</span>;
}

export function Toasts() {
  const { toast } = useSession().state;
  return (
    <div class="toast-slot" role="alert">
      {toast && <p class="toast">{t.refusals[toast.is]}</p>}
    </div>
  );
}

export function Replaced() {
  const { session, state } = useSession();
  const [forgetting, setForgetting] = useState(false);
  const close = () => setForgetting(false);
  return (
    <main class="start">
      <Hero />
      <section class="panel stack centred" role="alert">
        <h2>{t.connection.replaced}</h2>
        <p class="muted">{t.connection.replacedDetail}</p>
        <Button look="primary" onClick={() => session.open()}>
          {t.connection.playHere}
        </Button>
        {state.lobby?.you !== undefined && (
          <Button look="quiet" onClick={() => setForgetting(true)}>
            {t.menu.forget}
          </Button>
        )}
      </section>
      {forgetting && (
        <Dialog title={t.menu.forget} onClose={close}>
          <ForgetSeat onNo={close} />
        </Dialog>
      )}
    </main>
  );
}

export function ForgetSeat({ onNo }: { onNo(): void }) {
  const { session } = useSession();
  return (
    <Confirm yes={t.menu.forgetYes} onYes={() => session.forgetSeat()} onNo={onNo}>
      {t.menu.forgetDetail}
    </Confirm>
  );
}

/** Asks a player who may have a seat and has opened somebody's personal link. */
export function OtherSeat() {
  const { session } = useSession();
  const stay = () => session.forgetOtherSeat();
  return (
    <Dialog title={t.otherSeat.title} onClose={stay}>
      <Confirm yes={t.otherSeat.go} no={t.menu.stay} onYes={() => session.takeOtherSeat()} onNo={stay}>
        {t.otherSeat.detail}
      </Confirm>
    </Dialog>
  );
}
