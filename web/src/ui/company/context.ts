import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Entry } from "../../game/log";

export interface CompanyState {
  /** The log, without the lines of muted players. */
  entries: Entry[];
  /** The entry that is passing over the screen. */
  passing: Entry | undefined;
  /** How many chat lines have come since the log was last open. */
  unread: number;
  openLog(): void;
  /** Adds a remark of this page's own. */
  tell(text: string, priority: Entry["priority"]): void;
}

export const CompanyContext = createContext<CompanyState | undefined>(undefined);

export function useCompany(): CompanyState {
  const current = useContext(CompanyContext);
  if (!current) throw new Error("useCompany is called outside Company");
  return current;
}
