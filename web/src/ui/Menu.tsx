import { useState } from "preact/hooks";
import { isMuted, setMuted } from "../cue";
import { type LobbyState, Stage } from "../net/protocol";
import * as intents from "../session/intents";
import { t } from "../text";
import { Button, IconButton, IntentButton, Switch } from "./Button";
import { Dialog } from "./Dialog";
import { useSession } from "./hooks";
import { Share } from "./Share";
import { Rules } from "./start/Rules";
import { ForcedCardItem, HouseRulesItem, PauseItem } from "./table/MenuItems";

type Page = "menu" | "rules" | "invite" | "device" | "remove" | "leave";

const titles: Record<Page, string> = {
  menu: t.menu.title,
  rules: t.rules.title,
  invite: t.menu.invite,
  device: t.menu.device,
  remove: t.menu.remove,
  leave: t.menu.leave,
};

export function Menu({ lobby }: { lobby: LobbyState }) {
  const { session } = useSession();
  const [page, setPage] = useState<Page>();
  const close = () => setPage(undefined);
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
              <Share link={{ to: "seat", value: session.token }} label={t.menu.personalLink} />
            </>
          )}
          {page === "remove" && <Removal lobby={lobby} onChosen={close} />}
          {page === "leave" && (
            <>
              <p>{t.menu.leaveDetail}</p>
              <div class="row">
                <Button onClick={close}>{t.menu.stay}</Button>
                <IntentButton look="danger" intent={intents.leave}>
                  {t.menu.leave}
                </IntentButton>
              </div>
            </>
          )}
        </Dialog>
      )}
    </>
  );
}

/** The other people at the table, if this player is its host. */
function removable({ seats, you, host }: LobbyState) {
  return seats.flatMap(({ name, bot }, seat) => (you === host && seat !== you && !bot ? { name, seat } : []));
}

function Removal({ lobby, onChosen }: { lobby: LobbyState; onChosen(): void }) {
  const { session } = useSession();
  const remove = (seat: number) => {
    void session.ask(intents.removeSeat(lobby, seat));
    onChosen();
  };
  return (
    <>
      <p>{t.menu.removeDetail}</p>
      {removable(lobby).map(({ name, seat }) => (
        <IntentButton key={seat} look="danger" intent={intents.removeSeat(lobby, seat)} onClick={() => remove(seat)}>
          {t.lobby.remove(name)}
        </IntentButton>
      ))}
    </>
  );
}

function Items({ lobby, open }: { lobby: LobbyState; open(page: Page | undefined): void }) {
  const [sound, setSound] = useState(!isMuted());
  const changeSound = (on: boolean) => {
    setMuted(!on);
    setSound(on);
  };
  const seated = lobby.you !== undefined;
  const running = lobby.stage === Stage.RUNNING;
  const item = (page: Page, icon: "book" | "eye" | "phone" | "bot" | "leave") => (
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
      {running && item("invite", "eye")}
      {seated && item("device", "phone")}
      {running && removable(lobby).length > 0 && item("remove", "bot")}
      {seated && running ? (
        item("leave", "leave")
      ) : (
        <IntentButton look="item" icon="leave" intent={intents.leave}>
          {t.menu.leave}
        </IntentButton>
      )}
    </div>
  );
}
