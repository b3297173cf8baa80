import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { binaries } from "./build";

/** Chromium is told that this is the loopback address. Unlike localhost it is no secure context, as on a LAN. */
export const HOST = "wizard.test";

export type Settings = Record<string, string>;

// No waits for human eyes, and no limit that a crowded machine or a scripted player could trip.
const defaults: Settings = {
  LISTEN_ADDR: "127.0.0.1:0",
  LOG_FORMAT: "json",
  AI_AGENT: "heuristic",
  AI_MOVE_DELAY: "0",
  TRICK_PAUSE: "0",
  STAND_IN_AFTER: "10m",
  LOAD_FORCE_LEVEL: "normal",
  MAX_CONNECTIONS_PER_IP: "100",
  MESSAGE_RATE: "10000",
  MESSAGE_BURST: "10000",
};

/** The real binary, behind a relay that keeps one port through restarts and can lose all traffic. */
export class Server {
  readonly folder = mkdtempSync(join(tmpdir(), "wizard-browser-"));
  private settings = defaults;
  private process: ChildProcess | undefined;
  private port = 0;
  private readonly relay = createServer((socket) => this.carry(socket));
  private readonly carried = new Set<Socket>();
  private networkDown = false;

  /** The page, as a browser reaches it. */
  get url(): string {
    return `http://${HOST}:${(this.relay.address() as AddressInfo).port}${this.settings.BASE_PATH ?? ""}/`;
  }

  /** The websocket, past the relay. */
  get socketUrl(): string {
    return `ws://127.0.0.1:${this.port}${this.settings.BASE_PATH ?? ""}/ws`;
  }

  /** A route of the results, past the relay. */
  apiUrl(path: string): string {
    return `http://127.0.0.1:${this.port}${this.settings.BASE_PATH ?? ""}/api/results/${path}`;
  }

  /** Settings add to those of earlier starts. */
  async start(settings: Settings = {}, binary = binaries.current): Promise<void> {
    if (!this.relay.listening) await once(this.relay.listen(0, "127.0.0.1"), "listening");
    this.settings = { ...this.settings, DATA_DIR: this.folder, ...settings };
    const child = spawn(binary, ["serve"], { env: this.settings });
    this.process = child;
    const log: string[] = [];
    this.port = await new Promise((resolve, reject) => {
      child.on("close", () => reject(new Error(`the server ended:\n${log.join("\n")}`)));
      for (const input of [child.stdout, child.stderr]) {
        createInterface({ input }).on("line", (line) => {
          log.push(line);
          const port = /"address":"127.0.0.1:(\d+)".*"message":"listening"/.exec(line)?.[1];
          if (port) resolve(Number(port));
        });
      }
    });
  }

  async stop(signal: "SIGTERM" | "SIGKILL"): Promise<void> {
    const child = this.process;
    if (child?.kill(signal)) await once(child, "exit");
    this.port = 0;
  }

  command(...args: string[]): string {
    return execFileSync(binaries.current, args, { env: this.settings, encoding: "utf8" });
  }

  /** Swallows every byte and tells neither end, as a phone's network does in a tunnel. */
  dropNetwork(): void {
    this.networkDown = true;
    for (const socket of this.carried) socket.unpipe().resume();
  }

  /** Sockets from before stay dead. */
  restoreNetwork(): void {
    this.networkDown = false;
  }

  async close(): Promise<void> {
    await this.stop("SIGKILL");
    for (const socket of this.carried) socket.destroy();
    this.relay.close();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private carry(browser: Socket): void {
    if (this.networkDown || this.port === 0) {
      browser.destroy();
      return;
    }
    const server = connect(this.port, "127.0.0.1");
    for (const [from, to] of [
      [browser, server],
      [server, browser],
    ] as const) {
      this.carried.add(from);
      from.setNoDelay().pipe(to);
      from.on("error", () => to.destroy()).on("close", () => this.carried.delete(from));
    }
  }
}
