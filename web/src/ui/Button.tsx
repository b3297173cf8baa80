import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { type Intent, isPending } from "../session/outbox";
import { isLive } from "../session/state";
import { Icon, type IconName } from "./art/Icon";
import { useSession } from "./hooks";

interface ButtonProps {
  look?: "primary" | "danger" | "quiet" | "item" | "icon";
  icon?: IconName;
  /** Names a button that shows only its icon. */
  label?: string;
  /** Unlike a disabled button, it keeps the focus. */
  off?: boolean;
  /** For what cannot be undone: it is off until it has been on the screen for a moment in which nothing was tapped. */
  guarded?: boolean;
  submit?: boolean;
  onClick?: () => void;
  children?: ComponentChildren;
}

const GUARD_MS = 700;

/** A button that appears under a tapping finger stays off for as long as the tapping goes on. */
function useGuard(guarded: boolean): boolean {
  const [guarding, setGuarding] = useState(guarded);
  useLayoutEffect(() => {
    if (!guarding) return undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const restart = () => {
      clearTimeout(timer);
      timer = setTimeout(() => setGuarding(false), GUARD_MS);
    };
    restart();
    addEventListener("pointerdown", restart);
    return () => {
      clearTimeout(timer);
      removeEventListener("pointerdown", restart);
    };
  }, [guarding]);
  return guarding;
}

export function Button({ look, icon, label, guarded = false, submit, onClick, children, ...props }: ButtonProps) {
  const off = useGuard(guarded) || props.off;
  const click = (event: MouseEvent) => {
    // The second click of a double click would land on whatever the first one brought up.
    if (off || event.detail > 1) event.preventDefault();
    else onClick?.();
  };
  return (
    <button
      type={submit ? "submit" : "button"}
      class={`button ${look ?? ""}`}
      aria-label={label}
      title={label}
      aria-disabled={off}
      onClick={click}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function IconButton(props: ButtonProps & { icon: IconName; label: string }) {
  return <Button look="icon" {...props} />;
}

/** Asks the server for something, and is off while that would be ignored. If it has `onClick`, that does the asking. */
export function IntentButton({ intent, off, onClick, ...props }: ButtonProps & { intent: Intent }) {
  const { session, state } = useSession();
  const ask = onClick ?? (() => session.ask(intent));
  return <Button {...props} off={off || !isLive(state) || isPending(state.pending, intent)} onClick={ask} />;
}

interface SwitchProps {
  label: string;
  hint?: string;
  /** What else changes with it. */
  note?: string;
  picture?: ComponentChildren;
  on: boolean;
  off?: boolean;
  onChange(on: boolean): void;
}

export function Switch({ label, hint, note, picture, on, off, onChange }: SwitchProps) {
  return (
    <button
      type="button"
      class="setting"
      role="switch"
      aria-checked={on}
      aria-disabled={off}
      onClick={() => off || onChange(!on)}
    >
      {picture && <span class="rule-picture">{picture}</span>}
      <span>
        {label} {hint && <small>{hint}</small>} {note && <small class="excludes">{note}</small>}
      </span>
      <span class="switch" />
    </button>
  );
}
