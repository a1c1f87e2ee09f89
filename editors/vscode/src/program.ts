import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

export const PATH_SETTING = "spec-lint.path";

/** The `spec-lint` to run: the one that the setting names, or else the bundled one. */
export function locate(context: vscode.ExtensionContext): string {
  const configured = vscode.workspace.getConfiguration().get(PATH_SETTING, "").trim();
  if (configured === "") {
    return context.asAbsolutePath(process.platform === "win32" ? "server/spec-lint.exe" : "server/spec-lint");
  }
  const program = configured.replace(/^~(?=[/\\])/, () => homedir());
  if (path.isAbsolute(program) || path.basename(program) === program) {
    return program;
  }
  // Even from the user's own settings, a relative path would name a file of the workspace.
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder || !vscode.workspace.isTrusted) {
    throw new Error(`the relative path "${program}" needs a trusted workspace folder`);
  }
  return path.resolve(folder.uri.fsPath, program);
}

/**
 * Runs the program and returns what it printed. It starts in the extension's own folder, since
 * Windows looks for a bare name in the current one first.
 */
export async function run(context: vscode.ExtensionContext, args: string[]): Promise<string> {
  const program = locate(context);
  try {
    const options = { cwd: context.extensionPath, maxBuffer: Infinity };
    return (await promisify(execFile)(program, args, options)).stdout;
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: string };
    const reason = code === "ENOENT" ? `"${program}" was not found` : stderr?.trim() || messageOf(error);
    throw new Error(reason, { cause: error });
  }
}

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  // A notification turns `[text](command:id)` into a link, and file names can hold one.
  return message.replaceAll("](", "] (");
}
