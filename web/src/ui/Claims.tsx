import { useState } from "preact/hooks";
import type { LobbyState } from "../net/protocol";
import * as intents from "../session/intents";
import { claimsToAnswer } from "../session/seats";
import { t } from "../text";
import { Icon } from "./art/Icon";
import { Button, IntentButton } from "./Button";
import { Dialog } from "./Dialog";

/**
 * Says that somebody asks for a seat, to those who may answer. It opens no dialog by itself, since anybody who
 * knows the table's code could then keep the host from playing.
 */
export function Claims({ lobby }: { lobby: LobbyState }) {
  const [opened, setOpened] = useState<string>();
  const claims = claimsToAnswer(lobby);
  const [first] = claims;
  const shown = claims.find(({ claim }) => claim === opened);
  return (
    <>
      <div class="claim-slot" role="alert">
        {first && (
          <div class="claim">
            <Icon name="phone" />
            <p>{t.claim.asks(first.name)}</p>
            <Button look="primary" onClick={() => setOpened(first.claim)}>
              {t.claim.answer}
            </Button>
          </div>
        )}
      </div>
      {shown && (
        <Dialog title={t.claim.title(shown.name)} onClose={() => setOpened(undefined)}>
          <p>{t.claim.detail}</p>
          <div class="row">
            <IntentButton guarded intent={intents.answerClaim(shown.claim, false)}>
              {t.claim.deny}
            </IntentButton>
            <IntentButton guarded look="primary" intent={intents.answerClaim(shown.claim, true)}>
              {t.claim.allow}
            </IntentButton>
          </div>
        </Dialog>
      )}
    </>
  );
}
