import type { ComponentChildren } from "preact";
import { t } from "../text";
import { Icon } from "./art/Icon";
import { IconButton } from "./Button";
import { useSession } from "./hooks";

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
export function SeatAlert() {
  const { session, state } = useSession();
  return state.alert ? <Note onClose={() => session.dismiss("alert")}>{t.alerts[state.alert]}</Note> : null;
}
