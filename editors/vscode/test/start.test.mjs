// Writes files from nothing, with only the keys that a newcomer would press.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, describe, it } from "node:test";
import { workbench, write } from "./workbench.mjs";

const project = mkdtempSync(path.join(tmpdir(), "spec-lint-new-"));
const PLACEHOLDER = "syntax/unfilled-placeholder";
write(project, "docs/research/walks.md", "# Walks\n\nThe path vanishes in summer.\n");
after(() => rmSync(project, { recursive: true }));

describe("in an empty file", () => {
  const code = workbench({ isTrusted: true });
  const press = (key) => code.page.keyboard.press(key);
  const type = (text) => code.page.keyboard.type(text, { delay: 15 });
  const list = () => code.page.locator(".suggest-widget.visible");

  /** Waits for the list to open by itself with `label` chosen, and takes that. */
  async function accept(label) {
    await list().locator(".monaco-list-row.focused .label-name", { hasText: new RegExp(`^${label}$`) }).waitFor();
    await press("Enter");
  }

  /** Takes the skeleton of `noun`, and types one of `answers` over each placeholder. */
  async function start(name, noun, answers) {
    const file = write(project, name, "");
    await code.open(file, project);
    await accept(noun);
    await code.page.locator(".editor-instance .squiggly-error").first().waitFor();
    for (const answer of answers) {
      await code.page.keyboard.insertText(answer);
      await press("Tab");
    }
    return file;
  }

  async function save(file) {
    await press("Control+s");
    await code.page.locator(".tab.dirty").waitFor({ state: "detached" });
    await code.showProblems();
    await code.problem(PLACEHOLDER).first().waitFor({ state: "detached" });
    return readFileSync(file, "utf8");
  }

  function assertClean(folder) {
    const args = ["check", "--show", "info", "--fail-on", "info", folder];
    execFileSync(process.env.SPEC_LINT_BINARY, args, { cwd: project, stdio: "inherit" });
  }

  async function newLineAfter(text) {
    await code.page.locator(".editor-instance .view-line", { hasText: text }).click();
    await press("End");
    await press("Enter");
  }

  it("writes an agent, and a key opens its values", async () => {
    const file = await start(".claude/agents/scout.md", "agent", ["Surveys a trail. Use for a new one.", "Walk it."]);
    await newLineAfter("tools:");
    await type("mode");
    await accept("model");
    await list().locator(".label-name", { hasText: "sonnet" }).first().waitFor();
    await type("hai");
    await accept("haiku");
    assert.match(await save(file), /^---\nname: scout\ndescription: Surveys.*\ntools: .*\nmodel: haiku\n---\nWalk it.\n$/);
    assertClean(".claude");
  });

  it("writes a playbook of two tasks", async () => {
    const home = ".converge/playbooks/guide";
    await save(await start(`${home}/playbook.yml`, "playbook", ["A guide to the trails", "guide.md"]));
    await save(await start(`${home}/tasks/survey/TASK.md`, "task", ["Survey the trails", "trails.json", "List each trail."]));
    const file = await start(`${home}/tasks/write/TASK.md`, "task", ["Write the guide", "guide.md", "Write a page for each trail."]);
    await newLineAfter("title:");
    await type("inpu");
    await accept("inputs");
    await accept("trails.json");
    await press("Enter");
    await type("depends");
    await accept("depends_on");
    await accept("survey");
    assert.match(await save(file), /inputs: trails.json\ndepends_on: survey\noutputs:\n {2}- guide.md\n[^]*test -s guide.md\n/);
    assertClean(".converge");
  });

  it("writes a persona, and no list opens in its prose", async () => {
    const fields = ["Day Hiker", "Finish before dark.", "Picks a route.", "Prints it.", "Walks on Sundays.", "Reads a map.", "Moved to the city."];
    const file = await start("docs/personas/day-hiker.md", "persona", [...fields, "Overgrown paths"]);
    // A second word begins before the server has answered for the space, as on a slow link.
    await code.page.keyboard.type("Paths are a no-go");
    await code.page.waitForTimeout(1000);
    assert.equal(await list().count(), 0);
    await press("Tab");
    await type("docs/");
    await accept("docs/research/walks.md");
    assert.match(await save(file), /Source trace: docs\/research\/walks.md\*/);
    assertClean("docs");
  });
});
