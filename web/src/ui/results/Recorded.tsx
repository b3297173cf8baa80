import type { ComponentChildren } from "preact";
import type { RoundScore } from "../../net/protocol";
import { initialState, type State } from "../../session/state";
import { SessionContext, useSession } from "../hooks";
import type { TableProps } from "../table/props";

/** The parts of the table read the session's state. Inside this they see a position of a finished game instead. */
export function Recorded({ children, ...shown }: TableProps & { rounds: RoundScore[]; children: ComponentChildren }) {
  const { session } = useSession();
  const state: State = { ...initialState, status: { is: "live" }, synced: true, ...shown };
  return <SessionContext.Provider value={{ session, state }}>{children}</SessionContext.Provider>;
}
