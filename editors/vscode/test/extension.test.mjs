// Tests the packaged extension. `.ci/editors` sets the variables; the project is changed.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { Workbench } from "./workbench.mjs";

const { SPEC_LINT_VSIX: vsix, SPEC_LINT_PROJECT: project, SPEC_LINT_SCREENSHOTS: screenshots } = process.env;
const survey = path.join(project, ".converge/playbooks/guide/tasks/survey/TASK.md");
const scout = path.join(project, ".claude/agents/scout.md");
const settings = path.join(project, ".vscode/settings.json");

function workbench(options) {
  const code = new Workbench();
  before(() => code.start(vsix, options));
  afterEach(async (test) => {
    await screenshot(code, test.name);
    rmSync(settings, { force: true });
  });
  after(() => code.stop());
  return code;
}

async function screenshot(code, name) {
  await code.page?.screenshot({ path: path.join(screenshots, `${name.replaceAll(/\W+/g, "-")}.png`) });
}

function setServerPath(program) {
  mkdirSync(path.dirname(settings), { recursive: true });
  writeFileSync(settings, JSON.stringify({ "spec-lint.path": program }));
}

async function openQuickFixes(code, rule) {
  await code.showProblems();
  await code.problem(rule).dblclick();
  await code.page.locator(".editor-instance .lightBulbWidget, .editor-instance [class*=gutter-lightbulb]").first().waitFor();
  await code.page.keyboard.press("Control+.");
  await code.page.locator(".action-widget .monaco-list-row", { hasText: `Ignore \`${rule}\`` }).waitFor();
}

async function applyQuickFix(code, rule, title) {
  await code.page.locator(".action-widget .monaco-list-row.focused", { hasText: title }).waitFor();
  await code.page.keyboard.press("Enter");
  await code.problem(rule).waitFor({ state: "detached" });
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
    await openQuickFixes(code, "task/orphan-output");
    await screenshot(code, "vscode");
    await applyQuickFix(code, "task/orphan-output", "inputs");
    await code.page.locator(".tab.dirty", { hasText: "write" }).click();
    await code.page.locator(".editor-instance .view-line", { hasText: "work/hazards.md" }).waitFor();
  });

  it("says that the server is missing, and starts once the setting is mended", async () => {
    setServerPath("./no/spec-lint");
    await code.open(scout, project);
    await code.page.locator(".notification-toast", { hasText: /server cannot start: .*was not found/ }).waitFor();
    setServerPath("");
    await code.showProblems();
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
    await openQuickFixes(code, "agent/invalid-model");
    await applyQuickFix(code, "agent/invalid-model", "sonnet");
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
