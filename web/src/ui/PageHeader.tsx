import { useLayoutEffect } from "preact/hooks";
import type { LobbyState } from "../net/protocol";
import { t } from "../text";
import { Emblem } from "./art/Card";
import { LogButton, PassingLine } from "./company/Line";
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
      {lobby.you === undefined && <small class="watching">{t.table.watching}</small>}
      <div class="tools">
        <LogButton />
        <Menu lobby={lobby} />
      </div>
      <PassingLine />
    </header>
  );
}
