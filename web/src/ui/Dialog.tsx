import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { DOUBLE_CLICK_MS } from "../session/outbox";
import { t } from "../text";
import { IconButton } from "./Button";
import { closeOnBack } from "./backButton";

interface DialogProps {
  title: string;
  class?: string;
  onClose(): void;
  children: ComponentChildren;
}

/** The browser's own modal dialog, which keeps the focus inside, closes on Escape and gives the focus back. */
export function Dialog({ title, onClose, children, ...rest }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  // Back goes the way of Escape, so that it calls the latest onClose.
  useLayoutEffect(() => closeOnBack(() => dialog.current?.close()), []);
  // The second half of the double tap that opened the dialog must not close it.
  const openedAt = useRef(performance.now()).current;
  const closeFromBackdrop = (event: MouseEvent) =>
    event.target === dialog.current && performance.now() - openedAt > DOUBLE_CLICK_MS && onClose();
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape does for the keyboard what the backdrop does for a click.
    <dialog
      ref={dialog}
      class={rest.class}
      aria-labelledby={titleId}
      onClose={(event) => event.currentTarget.isConnected && onClose()}
      onClick={closeFromBackdrop}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        <IconButton icon="close" label={t.close} onClick={onClose} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus. */}
      <div class="stack" tabIndex={0}>
        {children}
      </div>
    </dialog>
  );
}
