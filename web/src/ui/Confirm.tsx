import type { ComponentChildren } from "preact";
import type { Intent } from "../session/outbox";
import { t } from "../text";
import { Button, IntentButton } from "./Button";
import { useSession } from "./hooks";

interface ConfirmProps {
  yes: string;
  no?: string;
  /** What a yes asks of the server. Without it, `onYes` does all that there is to do. */
  intent?: Intent;
  onYes?(): void;
  onNo(): void;
  /** What a yes will bring about. */
  children: ComponentChildren;
}

/** The body of a dialog that asks before something that cannot be undone. */
export function Confirm({ yes, no = t.cancel, intent, onYes, onNo, children }: ConfirmProps) {
  const { session } = useSession();
  const agree = () => {
    if (intent) void session.ask(intent);
    onYes?.();
  };
  const look = { look: "danger", guarded: true, onClick: agree, children: yes } as const;
  return (
    <>
      <p>{children}</p>
      <div class="row">
        <Button onClick={onNo}>{no}</Button>
        {intent ? <IntentButton intent={intent} {...look} /> : <Button {...look} />}
      </div>
    </>
  );
}
