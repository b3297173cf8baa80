// Makes the browser's Back close the open dialog. While any is open, the history has one entry more.

/** Marks the entry that was added for dialogs, and the one beneath it. */
type Layer = "dialog" | "page";

const closers: (() => void)[] = [];
const currentLayer = (): Layer | undefined => history.state?.layer;
let layer = currentLayer();
/** This module has called history.back, and the browser has not yet done it. */
let goingBack = false;
/** The address that the latest step off the dialogs' entry led to. */
let returnedTo: string | undefined;
let waiting: (() => void) | undefined;

/** Has Back call `close`, until the function that it returns is called. */
export function closeOnBack(close: () => void): () => void {
  closers.push(close);
  matchHistory();
  return () => {
    if (closers.includes(close)) closers.splice(closers.indexOf(close), 1);
    // A dialog that takes this one's place in the same render keeps the entry.
    queueMicrotask(matchHistory);
  };
}

/** Calls `action` once the dialogs' entry has left the history. The caller closes them. */
export function afterDialogs(action: () => void): void {
  if (layer === "dialog") waiting = action;
  else action();
}

function matchHistory(): void {
  if (goingBack || closers.length > 0 === (layer === "dialog")) return;
  if (layer === "dialog") {
    goingBack = true;
    history.back();
    return;
  }
  history.replaceState({ ...history.state, layer: "page" }, "");
  history.pushState({ ...history.state, layer: "dialog" }, "");
  layer = "dialog";
}

// Closing a dialog would otherwise scroll to where the screen before was.
history.scrollRestoration = "manual";

addEventListener("popstate", () => {
  const steppedBack = layer === "dialog" && currentLayer() === "page";
  layer = currentLayer();
  returnedTo = steppedBack ? location.href : undefined;
  if (steppedBack && !goingBack) closers.pop()?.();
  goingBack = false;
  const action = waiting;
  waiting = undefined;
  if (steppedBack) action?.();
  matchHistory();
});

// The entry beneath may hold an older link, such as an invitation that the dialog has just declined. That link must
// not be followed again. This listener comes first, since imports run before the module that follows links.
addEventListener("hashchange", (event) => {
  if (event.newURL !== returnedTo) return;
  event.stopImmediatePropagation();
  history.replaceState(history.state, "", event.oldURL);
});
