import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { locate, messageOf, PATH_SETTING, run } from "./program";
import { Scripts, SELECTOR } from "./selector";
import { provideCompletionItem, Suggestions } from "./suggest";

export class Server {
  suggestions: Suggestions | undefined;
  private client: LanguageClient | undefined;
  private scripts = new Scripts();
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

  /** Shows the skeleton of an empty file. */
  async greet(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (document?.lineCount === 1 && document.lineAt(0).isEmptyOrWhitespace) {
      await this.suggestions?.open();
    }
  }

  serve(file: vscode.Uri): void {
    if (this.client?.isRunning()) {
      this.scripts.serve(this.client, file);
    }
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
      { documentSelector: SELECTOR, middleware: { provideCompletionItem }, outputChannel: this.output },
    );
    this.scripts = new Scripts();
    this.suggestions = new Suggestions(this.client);
    this.client.registerFeature(this.suggestions);
    await this.client.start();
    void this.greet();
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
