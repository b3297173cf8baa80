// A program of AI_PROGRAMS, from the lobby to the table.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, makeMove, players, takeOver, test } from "./rig";
import { gather } from "./rig/puppet";

const FIRST_LEGAL_MOVE = `
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  require("node:fs").appendFileSync(process.argv[2], line + "\\n");
  const { id, legal } = JSON.parse(line);
  console.log(JSON.stringify({ id, move: legal[0] }));
});`;

test("the host picks a program by its name, and it plays", async ({ server, device }) => {
  const [script, requests] = [join(server.folder, "bot.cjs"), join(server.folder, "requests")];
  writeFileSync(script, FIRST_LEGAL_MOVE);
  writeFileSync(requests, "");
  await server.start({ AI_PROGRAMS: `mine='${process.execPath}' '${script}' '${requests}'` });
  const page = await takeOver(await device(), server, (await gather(server, { people: ["Ann"] })).host);
  await page.getByLabel("Strength of the next bot").selectOption("Bot: mine");
  for (const seats of [2, 3]) {
    await button(page, "Add a bot").click();
    await expect(players(page).getByRole("listitem")).toHaveCount(seats);
  }
  await expect(players(page).getByRole("listitem")).toHaveText([/Ann/, /Bot · mine/, /Bot · mine/]);
  await button(page, /^Start/).click();
  await makeMove(page);
  await expect.poll(() => readFileSync(requests, "utf8")).toContain('"legal":[{"bid":0}');
});
