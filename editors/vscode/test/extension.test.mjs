// Tests the packaged extension. `.ci/editors` sets the variables; the project is changed.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterEach, describe, it } from "node:test";
import { workbench, write } from "./workbench.mjs";

const project = process.env.SPEC_LINT_PROJECT;
const survey = path.join(project, ".converge/playbooks/guide/tasks/survey/TASK.md");
const scout = path.join(project, ".claude/agents/scout.md");
const settings = path.join(project, ".vscode/settings.json");

afterEach(() => rmSync(settings, { force: true }));

function setServerPath(program) {
  mkdirSync(path.dirname(settings), { recursive: true });
  writeFileSync(settings, JSON.stringify({ "spec-lint.path": program }));
}

describe("in a trusted workspace", () => {
  const code = workbench({ isTrusted: true });

  it("draws the playbook", async () => {
    await code.open(survey, project);
    await code.command("spec-lint: Show Playbook Graph");
    const picture = code.page.frameLocator("iframe.webview").frameLocator("#active-frame").getByAltText("Playbook graph");
    const svg = await picture.evaluate(async (image) => {
      await image.decode();
      return atob(image.src.split(",")[1]);
    });
    assert.match(svg, /hazards\.md/);
  });

  it("mends an orphan output by editing another task", async () => {
    await code.open(survey, project);
    await code.openQuickFixes("task/orphan-output");
    await code.applyQuickFix("task/orphan-output", "inputs");
    await code.page.locator(".tab.dirty", { hasText: "write" }).click();
    await code.page.locator(".editor-instance .view-line", { hasText: "work/hazards.md" }).waitFor();
  });

  it("serves a hook's script, whatever its name", async () => {
    const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: 'python3 "$CLAUDE_PROJECT_DIR/tools/guard.py"' }] }] };
    write(project, ".claude/settings.json", JSON.stringify({ hooks }));
    await code.open(write(project, "tools/guard.py", 'import sys\nprint("Blocked")\nsys.exit(1)\n'), project);
    await code.openQuickFixes("hook/cannot-block");
    await code.applyQuickFix("hook/cannot-block", "2");
  });

  it("says that the server is missing, and starts once the setting is mended", async () => {
    setServerPath("./no/spec-lint");
    await code.open(scout, project);
    await code.page.locator(".notification-toast", { hasText: /server cannot start: .*was not found/ }).waitFor();
    await code.showProblems();
    // VS Code misses a write that comes before it watches the folder.
    for (let tries = 0; tries < 20 && (await code.problem("agent/invalid-model").count()) === 0; tries++) {
      setServerPath("");
      await code.page.waitForTimeout(2000);
    }
    await code.problem("agent/invalid-model").waitFor();
  });

  it("restarts the server", async () => {
    await code.open(scout, project);
    await code.showProblems();
    await code.problem("agent/invalid-model").waitFor();
    const starts = code.page.locator(".output-view .view-line", { hasText: /Starting\sspec-lint/ });
    // VS Code takes a moment to list a new log, and until then shows nothing.
    for (let tries = 0; tries < 20 && (await starts.count()) === 0; tries++) {
      await code.command("spec-lint: Show Output");
      await code.page.waitForTimeout(2000);
    }
    assert.equal(await starts.count(), 1);
    await code.command("spec-lint: Restart Server");
    await starts.nth(1).waitFor();
    await code.showProblems();
    await code.problem("agent/invalid-model").waitFor();
  });

  it("starts for an agent file with no folder, and mends its model", async () => {
    await code.open(scout);
    await code.openQuickFixes("agent/invalid-model");
    await code.applyQuickFix("agent/invalid-model", "sonnet");
    await code.page.locator(".editor-instance .view-line", { hasText: /model:\ssonnet/ }).waitFor();
    assert.match(readFileSync(scout, "utf8"), /sonet/, "the finding went before the file was saved");
  });
});

describe("in an untrusted workspace", () => {
  const code = workbench({ isTrusted: false });

  it("runs the bundled server, not the program that the workspace names", async () => {
    const program = path.join(project, "own-server");
    writeFileSync(program, '#!/bin/sh\ntouch "$0.ran"\n', { mode: 0o755 });
    setServerPath(program);
    await code.open(scout, project);
    await code.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
    await code.showProblems();
    await code.problem("agent/invalid-model").waitFor();
    assert.ok(!existsSync(`${program}.ran`));
  });
});
