import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const root = resolve(import.meta.dirname, "../../..");
const folder = join(root, "web/node_modules/.cache/wizard");
const suffix = process.platform === "win32" ? ".exe" : "";

/** The server, and a later version of it whose page differs. */
export const binaries = { current: join(folder, `wizard${suffix}`), upgraded: join(folder, `upgraded${suffix}`) };

export default function build(): void {
  mkdirSync(folder, { recursive: true });
  const page = join(root, "web/dist/index.html");
  const [laterPage, overlay] = [join(folder, "index.html"), join(folder, "overlay.json")];
  writeFileSync(laterPage, readFileSync(page, "utf8").replace("<body>", "<body data-upgraded>"));
  writeFileSync(overlay, JSON.stringify({ Replace: { [page]: laterPage } }));

  const go = (...flags: string[]) =>
    execFileSync("go", ["build", "-ldflags=-s -w", ...flags, "./cmd/wizard"], { cwd: root, stdio: "inherit" });
  go("-o", binaries.current);
  go("-o", binaries.upgraded, "-overlay", overlay);
}
