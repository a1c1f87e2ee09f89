import * as path from "node:path";
import * as vscode from "vscode";
import {
  CodeActionRequest,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DidSaveTextDocumentNotification,
  HoverRequest,
  type LanguageClient,
  type TextDocumentChangeRegistrationOptions,
  TextDocumentSyncKind,
} from "vscode-languageclient/node";
import patterns from "./patterns.json";

// By path, because agent and skill files have language ids of their own.
export const SELECTOR = patterns.map((pattern) => ({ scheme: "file", pattern }));

/** A hook's script may have any name, so it is served once the server has a finding in it. */
export class Scripts {
  private readonly served = new Set<string>();

  serve(client: LanguageClient, file: vscode.Uri): void {
    const id = file.toString();
    const document = vscode.workspace.textDocuments.find((it) => it.uri.toString() === id);
    if (!document || this.served.has(id) || vscode.languages.match(SELECTOR, document) > 0) {
      return;
    }
    if (!vscode.languages.getDiagnostics(file).some((it) => it.source === "spec-lint")) {
      return;
    }
    this.served.add(id);
    const baseUri = vscode.Uri.joinPath(file, "..").toString();
    const name = path.basename(file.fsPath).replace(/[[\]{}*?]/g, "?");
    const registerOptions: TextDocumentChangeRegistrationOptions = {
      documentSelector: [{ scheme: "file", pattern: { baseUri, pattern: name } }],
      syncKind: TextDocumentSyncKind.Incremental,
    };
    client.getFeature(DidOpenTextDocumentNotification.method).register({ id, registerOptions });
    client.getFeature(DidChangeTextDocumentNotification.method).register({ id, registerOptions });
    client.getFeature(DidSaveTextDocumentNotification.method).register({ id, registerOptions });
    client.getFeature(DidCloseTextDocumentNotification.method).register({ id, registerOptions });
    client.getFeature(CodeActionRequest.method).register({ id, registerOptions });
    client.getFeature(HoverRequest.method).register({ id, registerOptions });
  }
}
