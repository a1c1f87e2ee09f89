// Takes the picture in the manual, `vscode.png`.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, describe, it } from "node:test";
import { workbench, write } from "./workbench.mjs";

const scratch = mkdtempSync(path.join(tmpdir(), "spec-lint-picture-"));
const project = path.join(scratch, "billing-api");
const [, ...parts] = readFileSync(new URL("billing-api.txt", import.meta.url), "utf8").split(/^-- (.*) --\n/m);
for (let at = 0; at < parts.length; at += 2) {
  write(project, parts[at], parts[at + 1]);
}
after(() => rmSync(scratch, { recursive: true }));

describe("in a service's repository", () => {
  const code = workbench({ isTrusted: true });

  it("shows findings in three files, and a fix in a fourth", async () => {
    const task = path.join(project, ".converge/playbooks/release/tasks/01-collect/TASK.md");
    await code.open(task, project, { width: 1280, height: 800 });
    await code.showProblems();
    await code.problem("agent/unknown-tool").waitFor();
    await code.problem("skill/broken-link").waitFor();
    await code.openQuickFixes("task/orphan-output");
    await code.page.mouse.move(1200, 60);
    await code.screenshot("vscode");
  });
});
