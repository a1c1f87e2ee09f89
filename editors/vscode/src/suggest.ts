// VS Code opens no list by itself in Markdown. Turning that on would suggest words in all prose,
// so the list is opened only where the server has something for it.
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import {
  CompletionRequest,
  CompletionTriggerKind,
  type FeatureState,
  type LanguageClient,
  type Middleware,
  type ServerCapabilities,
  type StaticFeature,
} from "vscode-languageclient/node";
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

export class Suggestions implements StaticFeature {
  private triggers: string[] = [];

  constructor(private readonly client: LanguageClient) {}

  /**
   * Keeps the trigger characters from VS Code. If a new word begins while it awaits the answer to one,
   * it lists the words of the file, and Enter then replaces prose.
   */
  preInitialize({ completionProvider }: ServerCapabilities): void {
    this.triggers = completionProvider?.triggerCharacters?.splice(0) ?? [];
  }

  fillClientCapabilities = (): void => undefined;
  initialize = (): void => undefined;
  clear = (): void => undefined;
  getState = (): FeatureState => ({ kind: "static" });

  async follow({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): Promise<void> {
    const change = contentChanges.at(-1);
    if (!change || reason !== undefined || document !== vscode.window.activeTextEditor?.document) {
      return;
    }
    // A bracket or quote may come with its partner.
    const isTrigger = change.text.length <= 2 && this.triggers.includes(change.text.charAt(0));
    const isWanted = isTrigger
      ? vscode.workspace.getConfiguration("editor", document).get("suggestOnTriggerCharacters")
      : /^\p{L}$/u.test(change.text) && isInFrontmatter(document, change.range.start.line);
    if (isWanted) {
      await this.open({ isAnew: isTrigger });
    }
  }

  /** Opens the list once typing pauses on this line, if the server can add to what stands before the cursor. */
  async open({ isAnew } = { isAnew: false }): Promise<void> {
    await setTimeout(PAUSE_MS);
    const editor = vscode.window.activeTextEditor;
    if (!editor || !this.client.isRunning() || vscode.languages.match(SELECTOR, editor.document) === 0) {
      return;
    }
    const [version, cursor] = [editor.document.version, editor.selection.active];
    const goesOn = await this.goesOn(editor.document, cursor);
    if (vscode.window.activeTextEditor !== editor || editor.selection.active.line !== cursor.line) {
      return;
    }
    if (editor.document.version !== version) {
      await this.open({ isAnew });
    } else if (goesOn && editor.selection.active.isEqual(cursor)) {
      if (isAnew) {
        await vscode.commands.executeCommand("hideSuggestWidget");
      }
      await vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
    }
  }

  private async goesOn(document: vscode.TextDocument, cursor: vscode.Position): Promise<boolean> {
    const line = document.lineAt(cursor.line).text;
    const answer = await this.client.sendRequest(CompletionRequest.type, {
      ...this.client.code2ProtocolConverter.asTextDocumentPositionParams(document, cursor),
      context: { triggerKind: CompletionTriggerKind.TriggerCharacter, triggerCharacter: " " },
    });
    return (Array.isArray(answer) ? answer : (answer?.items ?? [])).some(({ label, filterText = label, textEdit }) => {
      const start = textEdit && "range" in textEdit ? textEdit.range.start.character : cursor.character;
      const typed = line.slice(start, cursor.character);
      return filterText !== typed && filterText.toLowerCase().startsWith(typed.toLowerCase());
    });
  }
}

function isInFrontmatter(document: vscode.TextDocument, line: number): boolean {
  const above = document.getText(new vscode.Range(0, 0, line, 0));
  return /^---\s*$/.test(document.lineAt(0).text) && above.match(/^---\s*$/gm)?.length === 1;
}
