import { useState } from "preact/hooks";
import { isMuted, setMuted } from "../cue";
import { type LobbyState, Stage } from "../net/protocol";
import * as intents from "../session/intents";
import { claimableSeats, isHost } from "../session/seats";
import { t } from "../text";
import type { IconName } from "./art/Icon";
import { Button, IconButton, IntentButton, Switch } from "./Button";
import { Confirm } from "./Confirm";
import { Dialog } from "./Dialog";
import { GamesLink } from "./GamesLink";
import { useSession } from "./hooks";
import { ConfirmHostAction, type HostAction, Roster } from "./lobby/Roster";
import { TableSettings } from "./lobby/TableSettings";
import { ForgetSeat } from "./Notices";
import { goTo } from "./navigation";
import { Share } from "./Share";
import { Rules } from "./start/Rules";
import { ForcedCardItem, HouseRulesItem, PauseItem } from "./table/MenuItems";

type Page = "menu" | "rules" | "invite" | "device" | "forget" | "host" | "leave";

const titles: Record<Page, string> = {
  menu: t.menu.title,
  rules: t.rules.title,
  invite: t.menu.invite,
  device: t.menu.device,
  forget: t.menu.forget,
  host: t.host.title,
  leave: t.menu.leave,
};

export function Menu({ lobby }: { lobby: LobbyState }) {
  const { session } = useSession();
  const [page, setPage] = useState<Page>();
  const [action, setAction] = useState<HostAction>();
  const close = () => setPage(undefined);
  const confirm = (chosen: HostAction) => {
    close();
    setAction(chosen);
  };
  return (
    <>
      <IconButton icon="menu" label={t.menu.title} onClick={() => setPage("menu")} />
      {page && (
        <Dialog key={page} title={titles[page]} onClose={close}>
          {page === "menu" && <Items lobby={lobby} open={setPage} />}
          {page === "rules" && <Rules />}
          {page === "invite" && (
            <Share link={{ to: "watch", value: lobby.code }} label={t.lobby.inviteLink} code={lobby.code} />
          )}
          {page === "device" && session.token && (
            <>
              <p>{t.menu.deviceDetail}</p>
              <GamesLink token={session.token} label={t.menu.personalLink} />
            </>
          )}
          {page === "host" && (
            <>
              <Roster lobby={lobby} onChoose={confirm} />
              <TableSettings lobby={lobby} />
            </>
          )}
          {page === "forget" && <ForgetSeat onNo={close} />}
          {page === "leave" && (
            <Confirm yes={t.menu.leave} no={t.menu.stay} intent={intents.leave} onNo={close}>
              {lobby.stage === Stage.RUNNING ? t.menu.leaveDetail : t.menu.leaveLobbyDetail}
            </Confirm>
          )}
        </Dialog>
      )}
      {action && <ConfirmHostAction action={action} onClose={() => setAction(undefined)} />}
    </>
  );
}

function Items({ lobby, open }: { lobby: LobbyState; open(page: Page | undefined): void }) {
  const { session } = useSession();
  const [sound, setSound] = useState(!isMuted());
  const changeSound = (on: boolean) => {
    setMuted(!on);
    setSound(on);
  };
  const seated = lobby.you !== undefined;
  const running = lobby.stage === Stage.RUNNING;
  const lastResult = lobby.games.at(-1)?.result;
  const openPage: typeof goTo = (page) => {
    open(undefined);
    goTo(page);
  };
  const item = (page: Page, icon: IconName) => (
    <Button look="item" icon={icon} onClick={() => open(page)}>
      {titles[page]}
    </Button>
  );
  return (
    <div class="items">
      {running && <PauseItem onChosen={() => open(undefined)} />}
      {seated && <Switch label={t.menu.sound} on={sound} onChange={changeSound} />}
      {seated && <ForcedCardItem />}
      {item("rules", "book")}
      {running && <HouseRulesItem />}
      {lastResult && (
        <Button look="item" icon="history" onClick={() => openPage({ is: "result", id: lastResult })}>
          {t.results.last}
        </Button>
      )}
      {!running && (
        <Button look="item" icon="list" onClick={() => openPage({ is: "games" })}>
          {t.results.myGames}
        </Button>
      )}
      {isHost(lobby) && item("host", "crown")}
      {running && item("invite", "eye")}
      {seated && item("device", "phone")}
      {seated && item("forget", "close")}
      {!seated && claimableSeats(lobby).length > 0 && (
        <IntentButton look="item" icon="phone" intent={intents.leave} onClick={() => session.joining.stopWatching()}>
          {t.claim.ask}
        </IntentButton>
      )}
      {seated ? (
        item("leave", "leave")
      ) : (
        <IntentButton look="item" icon="leave" intent={intents.leave}>
          {t.menu.leave}
        </IntentButton>
      )}
    </div>
  );
}
