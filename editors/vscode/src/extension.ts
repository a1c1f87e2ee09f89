import * as vscode from "vscode";
import { Graph } from "./graph";
import { PATH_SETTING } from "./program";
import { Server } from "./server";
import { SUGGEST } from "./suggest";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("spec-lint", { log: true });
  const server = (running = new Server(context, output));
  const graph = new Graph(context);
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("spec-lint.restart", () => server.restart()),
    vscode.commands.registerCommand("spec-lint.showOutput", () => {
      output.show();
    }),
    vscode.commands.registerCommand("spec-lint.showGraph", (file?: vscode.Uri) => graph.show(file)),
    vscode.commands.registerCommand(SUGGEST, () => server.suggestions?.open()),
    vscode.window.onDidChangeActiveTextEditor(() => server.greet()),
    vscode.workspace.onDidChangeTextDocument((change) => server.suggestions?.follow(change)),
    vscode.workspace.onDidOpenTextDocument(({ uri }) => {
      server.serve(uri);
    }),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      for (const uri of uris) {
        server.serve(uri);
      }
    }),
    vscode.workspace.onDidSaveTextDocument(() => graph.redraw()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(PATH_SETTING)) {
        await server.restart();
      }
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
