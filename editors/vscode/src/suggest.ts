// VS Code opens no list by itself in Markdown. Turning that on would suggest words in all prose,
// so the list is opened only where the server has something for it.
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { CompletionRequest, CompletionTriggerKind, type LanguageClient, type Middleware } from "vscode-languageclient/node";
import { SELECTOR } from "./selector";

export const SUGGEST = "spec-lint.suggest";
/** Lets the cursor and the server catch up with a keystroke. */
const PAUSE_MS = 30;

/** Accepting a key opens its values. */
export const provideCompletionItem: Middleware["provideCompletionItem"] = async (document, position, context, token, next) => {
  const answer = await next(document, position, context, token);
  for (const item of Array.isArray(answer) ? answer : (answer?.items ?? [])) {
    const leadsOn = typeof item.insertText === "string" && /[ /]$/.test(item.insertText);
    if (leadsOn) {
      item.command = { command: SUGGEST, title: "Suggest" };
    }
  }
  return answer;
};

export function isTypingInFrontmatter({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): boolean {
  const change = contentChanges.at(-1);
  if (!change || reason !== undefined || !/^\p{L}$/u.test(change.text)) {
    return false;
  }
  const above = document.getText(new vscode.Range(0, 0, change.range.start.line, 0));
  return /^---\s*$/.test(document.lineAt(0).text) && above.match(/^---\s*$/gm)?.length === 1;
}

/** Opens the list if the server can add to what stands before the cursor. */
export async function suggest(client: LanguageClient): Promise<void> {
  await setTimeout(PAUSE_MS);
  const editor = vscode.window.activeTextEditor;
  if (!editor || !client.isRunning() || vscode.languages.match(SELECTOR, editor.document) === 0) {
    return;
  }
  const { document } = editor;
  const [version, cursor] = [document.version, editor.selection.active];
  const answer = await client.sendRequest(CompletionRequest.type, {
    ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, cursor),
    context: { triggerKind: CompletionTriggerKind.TriggerCharacter, triggerCharacter: " " },
  });
  const goesOn = (Array.isArray(answer) ? answer : (answer?.items ?? [])).some(({ label, textEdit }) => {
    const start = textEdit && "range" in textEdit ? textEdit.range.start.character : cursor.character;
    const typed = document.lineAt(cursor.line).text.slice(start, cursor.character);
    return label !== typed && label.toLowerCase().startsWith(typed.toLowerCase());
  });
  const isStill = vscode.window.activeTextEditor === editor && document.version === version;
  if (goesOn && isStill && editor.selection.active.isEqual(cursor)) {
    await vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }
}
