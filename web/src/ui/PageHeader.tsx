import { useLayoutEffect } from "preact/hooks";
import type { LobbyState } from "../net/protocol";
import { Emblem } from "./art/Card";
import { Menu } from "./Menu";

export function Brand() {
  return (
    <span class="brand" translate={false}>
      <Emblem of="wizard" />
      Wizard
    </span>
  );
}

export function PageHeader({ lobby }: { lobby: LobbyState }) {
  // A new screen begins at its top.
  useLayoutEffect(() => {
    scrollTo(0, 0);
  }, []);
  return (
    <header class="bar">
      <Brand />
      <Menu lobby={lobby} />
    </header>
  );
}
