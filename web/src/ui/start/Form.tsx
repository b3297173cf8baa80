import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { recall, remember } from "../../browser";
import { isLive, type State } from "../../session/state";
import { typedName } from "../../session/typed";
import { t } from "../../text";

// The server counts 24 characters as a reader does, and one of those can be many of a string's units.
export const MAX_TYPED = 200;

/** Whether the ways to a table are closed for the moment. */
export const cannotEnter = (state: State): boolean =>
  !isLive(state) || state.preparing || state.pending.includes("enter");

export function Form({ id, onSubmit, children }: { id?: string; onSubmit(): void; children: ComponentChildren }) {
  const submit = (event: Event) => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form id={id} class="stack" onSubmit={submit}>
      {children}
    </form>
  );
}

export type PlayerName = ReturnType<typeof usePlayerName>;

/** The name that the player has typed, which every way to a table shares. */
export function usePlayerName() {
  const [typed, setTyped] = useState(recall("name") ?? "");
  const [tried, setTried] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  const name = typedName(typed);
  /** Calls `enter` with the name, or else with the fallback. With neither, it asks for a name. */
  const submit = (enter: (name: string) => unknown, fallback = "") => {
    const given = name || fallback;
    setTried(!given);
    remember("name", name);
    if (given) enter(given);
    else field.current?.focus();
  };
  return { typed, setTyped, field, missing: tried && !name, submit };
}

/** `form` is the id of the form that Enter submits, if that is not the one around the field. */
export function NameField({ name, form }: { name: PlayerName; form?: string }) {
  return (
    <label class="field">
      {t.start.name}
      <input
        ref={name.field}
        form={form}
        value={name.typed}
        maxLength={MAX_TYPED}
        autocomplete="nickname"
        aria-invalid={name.missing}
        onInput={(event) => name.setTyped(event.currentTarget.value)}
      />
      {name.missing && <small role="alert">{t.start.nameMissing}</small>}
    </label>
  );
}
