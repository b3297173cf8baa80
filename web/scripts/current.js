// Checks that the generated types and the bundle in the tree are what the sources give, and that the bundle is small.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";

const MAX_GZIPPED_BYTES = 150_000;

function contents(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return new Map(names.map((name) => [name, readFileSync(join(folder, name))]));
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

function compare(committed, fresh, command) {
  const [have, want] = [contents(committed), contents(fresh)];
  const names = new Set([...have.keys(), ...want.keys()]);
  const stale = [...names].filter((name) => !(have.has(name) && want.get(name)?.equals(have.get(name))));
  if (stale.length > 0) fail(`web/${committed} is out of date (${stale.join(", ")}). In web/, run: ${command}`);
}

const scratch = mkdtempSync(join(tmpdir(), "wizard-web-"));
try {
  execFileSync(process.execPath, ["node_modules/@bufbuild/buf/bin/buf", "generate", "--output", scratch]);
  compare("src/gen", join(scratch, "src/gen"), "npm run generate && npm run build");
  await build({ logLevel: "warn", build: { outDir: join(scratch, "dist"), emptyOutDir: true } });
  compare("dist", join(scratch, "dist"), "npm run build");
} finally {
  rmSync(scratch, { recursive: true });
}

// The pictures for the home screen and for link previews are not part of the page. A script or a style sheet that
// the page does not name is loaded on demand.
const files = [...contents("dist")].filter(([name]) => !/\.(png|jpg)$/.test(name));
const page = readFileSync("dist/index.html", "utf8");
const isOnDemand = ([name]) => /\.(js|css)$/.test(name) && !page.includes(basename(name));
const gzipped = (some) => some.reduce((sum, [, file]) => sum + gzipSync(file).length, 0);
const onDemand = gzipped(files.filter(isOnDemand));
const size = gzipped(files) - onDemand;
console.log(
  `The first load has ${size} bytes gzipped, of ${MAX_GZIPPED_BYTES} allowed. ${onDemand} more come on demand.`,
);
if (size > MAX_GZIPPED_BYTES) fail("The first load is too large.");
