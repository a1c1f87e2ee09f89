import * as vscode from "vscode";
import { messageOf, run } from "./program";

/** One panel that shows a playbook as it is saved, and is drawn again after each save. */
export class Graph {
  private shown: { panel: vscode.WebviewPanel; source: vscode.Uri } | undefined;

  constructor(private readonly context: vscode.ExtensionContext) {}

  async show(file?: vscode.Uri): Promise<void> {
    const source = file ?? vscode.window.activeTextEditor?.document.uri ?? this.shown?.source;
    if (source?.scheme !== "file") {
      void vscode.window.showErrorMessage("Open a file of the playbook to see its graph.");
      return;
    }
    try {
      const html = await this.draw(source);
      const panel = this.shown?.panel ?? this.createPanel();
      this.shown = { panel, source };
      panel.webview.html = html;
      panel.reveal(undefined, true);
    } catch (error) {
      void vscode.window.showErrorMessage(`spec-lint cannot draw the playbook: ${messageOf(error)}`);
    }
  }

  async redraw(): Promise<void> {
    const shown = this.shown;
    if (!shown) {
      return;
    }
    const html = await this.draw(shown.source).catch((error: unknown) => page(`<pre>${escaped(messageOf(error))}</pre>`));
    if (this.shown === shown) {
      shown.panel.webview.html = html;
    }
  }

  private async draw(source: vscode.Uri): Promise<string> {
    const svg = await run(this.context, ["graph", source.fsPath, "--format", "svg"]);
    // As an image, nothing in the picture can run or load anything.
    const data = Buffer.from(svg).toString("base64");
    return page(`<img alt="Playbook graph" src="data:image/svg+xml;base64,${data}">`);
  }

  private createPanel(): vscode.WebviewPanel {
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const panel = vscode.window.createWebviewPanel("spec-lint.graph", "Playbook Graph", place, { enableScripts: false });
    panel.onDidDispose(() => (this.shown = undefined));
    return panel;
  }
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

function page(body: string): string {
  return `<!DOCTYPE html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>img { max-width: none; max-height: none; margin-block: 1em; }</style>
${body}`;
}
