// Real VS Code: code-server on loopback, shown in Chromium. Both are found on PATH.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before } from "node:test";
import { chromium } from "playwright-core";

const { SPEC_LINT_VSIX, SPEC_LINT_SCREENSHOTS } = process.env;
const PATIENCE_MS = 120_000;
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
};

function which(program) {
  return execFileSync("which", [program], { encoding: "utf8" }).trim();
}

/** Writes a file, and returns its path. */
export function write(folder, name, text) {
  const file = path.join(folder, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

/** One VS Code for the tests of a `describe`. */
export function workbench(options) {
  const code = new Workbench();
  before(() => code.start(SPEC_LINT_VSIX, options));
  afterEach((test) => code.screenshot(test.name));
  after(() => code.stop());
  return code;
}

class Workbench {
  #home = mkdtempSync(path.join(tmpdir(), "spec-lint-vscode-"));
  #server;
  #browser;
  #address;
  page;

  async start(vsix, { isTrusted }) {
    const inHome = (name) => path.join(this.#home, name);
    write(this.#home, "data/User/settings.json", JSON.stringify(SETTINGS));
    // It needs the Node.js that was installed beside it.
    const PATH = [path.dirname(which("code-server")), process.env.PATH].join(path.delimiter);
    const env = { ...process.env, PATH, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: this.#home };
    const folders = ["--config", inHome("config.yaml"), "--user-data-dir", inHome("data"), "--extensions-dir", inHome("extensions")];
    execFileSync("code-server", [...folders, "--install-extension", vsix], { env });

    const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const trust = isTrusted ? ["--disable-workspace-trust"] : [];
    this.#server = spawn("code-server", [...folders, ...flags, ...trust], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
    for await (const line of createInterface(this.#server.stdout)) {
      this.#address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (this.#address) break;
    }
    if (!this.#address) throw new Error("code-server ended before it listened");
    this.#server.stdout.resume();

    this.#browser = await chromium.launch({
      executablePath: which("chromium"),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
  }

  /** Opens a new window on `file`, with `folder` as its workspace if there is one. */
  async open(file, folder, viewport = { width: 1180, height: 640 }) {
    await this.page?.close();
    this.page = await this.#browser.newPage({ viewport });
    this.page.setDefaultTimeout(PATIENCE_MS);
    const payload = JSON.stringify([["openFile", `vscode-remote://${this.#address}${encodeURI(file)}`]]);
    const query = new URLSearchParams({ ...(folder ? { folder } : { ew: "true" }), payload });
    await this.page.goto(`http://${this.#address}/?${query}`);
    await this.page.locator(".editor-instance .view-line").first().waitFor();
  }

  async command(title) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
  }

  /** The row of one of our rules in the Problems panel. VS Code has warnings of its own there. */
  problem(rule) {
    return this.page.locator(".markers-panel .monaco-list-row", { hasText: `spec-lint${rule}` });
  }

  async showProblems() {
    await this.command("Problems: Focus on Problems View");
  }

  async openQuickFixes(rule) {
    await this.showProblems();
    await this.problem(rule).dblclick();
    await this.page.locator(".editor-instance .lightBulbWidget, .editor-instance [class*=gutter-lightbulb]").first().waitFor();
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: `Ignore \`${rule}\`` });
    // The first answer is sometimes empty, perhaps cancelled by VS Code's own request for the light bulb.
    for (let tries = 0; tries < 5; tries++) {
      await this.page.keyboard.press("Control+.");
      if (await row.waitFor({ timeout: 5000 }).then(() => true, () => false)) return;
    }
    await row.waitFor();
  }

  async applyQuickFix(rule, title) {
    await this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title }).waitFor();
    await this.page.keyboard.press("Enter");
    await this.problem(rule).waitFor({ state: "detached" });
  }

  async screenshot(name) {
    await this.page?.screenshot({ path: path.join(SPEC_LINT_SCREENSHOTS, `${name.replaceAll(/\W+/g, "-")}.png`) });
  }

  async stop() {
    await this.#browser?.close();
    if (this.#server?.exitCode === null) {
      // The launcher is a script, so its whole process group has to go.
      process.kill(-this.#server.pid, "SIGKILL");
      await once(this.#server, "exit");
    }
    rmSync(this.#home, { recursive: true, force: true, maxRetries: 5 });
  }
}
