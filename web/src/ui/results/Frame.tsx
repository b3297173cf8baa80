// What the pages about finished games have in common.
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Page } from "../../results/pages";
import { language } from "../../text";
import { pageText } from "../../text/pages";
import { Button, IconButton } from "../Button";
import { Loading } from "../lazy";
import { Note } from "../Note";
import { goBack } from "../navigation";
import type { Loaded } from "./loading";

interface BarProps {
  page: Page;
  /** A page with a heading of its own needs none here. */
  title?: ComponentChildren;
  /** The tools. */
  children?: ComponentChildren;
}

export function Bar({ page, title, children }: BarProps) {
  // A new page begins at its top, also for a screen reader.
  useLayoutEffect(() => {
    scrollTo(0, 0);
    document.querySelector<HTMLElement>(".pages h1")?.focus({ preventScroll: true });
  }, []);
  return (
    <header class="bar">
      <IconButton icon="back" label={pageText.back} onClick={() => goBack(page)} />
      {title && <h1 tabIndex={-1}>{title}</h1>}
      <div class="tools">{children}</div>
    </header>
  );
}

export function Problem({ loaded: { trouble, retry } }: { loaded: Loaded<unknown> }) {
  if (!trouble) return null;
  return (
    <>
      <Note>{pageText.troubles[trouble]}</Note>
      {trouble !== "gone" && <Button onClick={retry}>{pageText.retry}</Button>}
    </>
  );
}

/** Stands in for a page whose content has not come. */
export function Waiting({ loaded, children, ...bar }: BarProps & { loaded: Loaded<unknown> }) {
  return (
    <main class="page narrow">
      <Bar {...bar} />
      {loaded.trouble ? <Problem loaded={loaded} /> : <Loading />}
      {loaded.trouble && children}
    </main>
  );
}

/** `at` is in seconds since 1970. The browser's own locale is used where it is one of the page's language. */
export function When({ at }: { at: number }) {
  const date = new Date(at * 1000);
  const locale = navigator.languages.find((tag) => tag.startsWith(language)) ?? language;
  return (
    <time dateTime={date.toISOString()}>
      {date.toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" })}
    </time>
  );
}
