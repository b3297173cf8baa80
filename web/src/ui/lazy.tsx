// Screens that are loaded when they are first shown, so that the first load stays small.
import type { ComponentChild, ComponentType } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { reloadIfUpgraded } from "../browser";
import { t } from "../text";
import { Icon } from "./art/Icon";
import { Button } from "./Button";
import { Note } from "./Note";

/** A component whose code comes from `load`. If that fails, the player is offered a reload, and `wayOut`. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>, wayOut?: ComponentChild) {
  let Loaded: ComponentType<Props> | undefined;
  return (props: Props) => {
    const [outcome, setOutcome] = useState<"loaded" | "failed">();
    useLayoutEffect(() => {
      if (Loaded) return;
      load().then(
        (component) => {
          Loaded = component;
          setOutcome("loaded");
        },
        () => reloadIfUpgraded().then((reloading) => reloading || setOutcome("failed")),
      );
    }, []);
    if (Loaded) return <Loaded {...props} />;
    if (outcome !== "failed") return <Loading />;
    // A browser remembers an import that has failed, so only a reload tries it again.
    return (
      <div class="stack pending">
        <Note>{t.notLoaded}</Note>
        <Button onClick={() => location.reload()}>{t.reload}</Button>
        {wayOut}
      </div>
    );
  };
}

export function Loading() {
  return (
    <p class="waiting pending" role="status">
      <Icon name="spinner" />
      {t.loading}
    </p>
  );
}
