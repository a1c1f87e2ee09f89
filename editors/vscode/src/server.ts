import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { locate, messageOf, PATH_SETTING, run } from "./program";

// By path, because agent and skill files have language ids of their own.
const SPECS = "**/*.{[mM][dD],mdc,yml,yaml,json,jsonc,toml}";

export class Server {
  private client: LanguageClient | undefined;
  /** Starts and stops take turns, so that quick restarts leave one process. */
  private lastTurn = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly output: vscode.LogOutputChannel,
  ) {}

  restart(): Promise<void> {
    void this.stop();
    return this.inTurn(() => this.start(), (error) => void this.explain(error));
  }

  stop(): Promise<void> {
    const stop = async () => {
      const client = this.client;
      this.client = undefined;
      await client?.dispose();
    };
    return this.inTurn(stop, (error) => {
      this.output.warn(messageOf(error));
    });
  }

  private inTurn(step: () => Promise<void>, onError: (error: unknown) => void): Promise<void> {
    return (this.lastTurn = this.lastTurn.then(step).catch(onError));
  }

  private async start(): Promise<void> {
    const command = locate(this.context);
    const version = await run(this.context, ["--version"]);
    this.output.info(`Starting ${version.trim()} from ${command}`);
    this.client = new LanguageClient(
      "spec-lint",
      { command, args: ["server"], options: { cwd: this.context.extensionPath } },
      { documentSelector: [{ scheme: "file", pattern: SPECS }], outputChannel: this.output },
    );
    await this.client.start();
  }

  private async explain(error: unknown): Promise<void> {
    const message =
      `The spec-lint server cannot start: ${messageOf(error)}. ` +
      `Set ${PATH_SETTING} to a spec-lint program, or clear it to use the bundled one.`;
    this.output.error(message);
    if (await vscode.window.showErrorMessage(message, "Open Setting")) {
      await vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
    }
  }
}
