#!/usr/bin/env python3
"""Install the plugin in Claude Code, script a few tool calls, and check what the agent is told.

Needs `claude` on PATH, and no account. Claude Code runs on a small project without git, against a
mock API on loopback. Exits with 1 if the agent hears too much or too little.
"""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from compare import unpack
from mock_api import MAIN_THREAD, Call, MockApi
from observe import MARKETPLACE, Claude

CHECKOUT = Path(__file__).resolve().parents[2]
PLUGIN = "editors/claude-code"
TASKS = ".converge/playbooks/guide/tasks"
NEWS = "spec-lint has "
MISSING = "the spec-lint program is not on PATH"
# The project has these from the start.
OLD_FINDINGS = ["task/orphan-output", "agent/invalid-model"]

# What is checked, a call, and the rule that the next request must be the first to name.
Step = tuple[str, Call, str | None]


def steps(project: Path) -> list[Step]:
    task = str(project / TASKS / "write/TASK.md")

    def edit(old: str, new: str) -> Call:
        return "Edit", {"file_path": task, "old_string": old, "new_string": new}

    agent = {
        "file_path": str(project / "kit/.cursor/rules/maps.mdc"),
        "content": "---\nalways_apply: true\n---\nDraw north at the top.\n",
    }
    failing = {"command": f"rm {TASKS}/survey/TASK.md && false"}
    return [
        ("reading is left alone", ("Read", {"file_path": task}), None),
        ("a harmless edit is left alone", edit("one page", "two pages"), None),
        ("an edit breaks a dependency", edit("[survey]", "[survy]"), "task/unknown-dependency"),
        ("the agent hears of it once", edit("two pages", "one page"), None),
        ("mending it is left alone", edit("[survy]", "[survey]"), None),
        ("a new file has a mistake", ("Write", agent), "agent/misspelled-key"),
        ("a failing command deletes a task", ("Bash", failing), "task/unknown-dependency"),
    ]


def converse(claude: Claude, api: MockApi, calls: list[Call]) -> list[str]:
    """The requests of one conversation: the first, then one after each call."""
    api.requests, api.waiting = [], [[call] for call in calls]
    done = claude.run(
        claude.program,
        "--print",
        "--permission-mode=acceptEdits",
        "--allowed-tools=Bash(rm *),Bash(false)",
        f"--append-system-prompt={MAIN_THREAD}",
        stdin="go",
    )
    if len(api.requests) != len(calls) + 1:
        raise RuntimeError(f"Claude Code stopped early: {done.stdout}{done.stderr}")
    return api.requests


def install(claude: Claude, marketplace: Path) -> None:
    """From a copy, since Claude Code need not see the rest of the checkout."""
    for folder in [Path(MARKETPLACE).parent, Path(PLUGIN)]:
        shutil.copytree(CHECKOUT / folder, marketplace / folder)
    for words in [
        ["validate", "--strict", str(marketplace)],
        ["validate", "--strict", str(marketplace / PLUGIN)],
        ["marketplace", "add", str(marketplace)],
        ["install", "spec-lint@spec-lint"],
    ]:
        done = claude.run(claude.program, "plugin", *words)
        if done.returncode:
            raise RuntimeError(f"`claude plugin {words[0]}` failed: {done.stdout}{done.stderr}")


def check(program: str, spec_lint: Path, scratch: Path, api: MockApi) -> dict[str, bool]:
    project = unpack(CHECKOUT / "editors/project.txt", scratch / "trails [é] {x}")
    claude = Claude(program, project, scratch / "home", api.url)
    install(claude, scratch / "marketplace")
    folders = claude.environment["PATH"].split(os.pathsep)
    folders = [it for it in folders if not shutil.which("spec-lint", path=it)]

    claude.environment["PATH"] = os.pathsep.join(folders)
    results = {"a missing program is named": MISSING in converse(claude, api, [])[0]}

    (scratch / "bin").mkdir()
    (scratch / "bin/spec-lint").symlink_to(spec_lint)
    claude.environment["PATH"] = os.pathsep.join([str(scratch / "bin"), *folders])
    script = steps(project)
    requests = converse(claude, api, [call for _, call, _ in script])
    for (what, _, rule), before, after in zip(script, requests, requests[1:], strict=False):
        is_told = after.count(NEWS) > before.count(NEWS)
        results[what] = is_told and after.count(rule) > before.count(rule) if rule else not is_told
    last = requests[-1]
    results["old findings are left out"] = not any(it in last for it in [*OLD_FINDINGS, MISSING])
    results["no notes outlive the session"] = not list(scratch.glob("home/plugins/data/*/*"))
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec_lint", metavar="BINARY", help="the spec-lint for the plugin to run")
    options = parser.parse_args()
    claude, spec_lint = shutil.which("claude"), shutil.which(options.spec_lint)
    if not claude or not spec_lint:
        parser.error(f"cannot run `{options.spec_lint if claude else 'claude'}`")
    with tempfile.TemporaryDirectory() as scratch, MockApi() as api:
        results = check(claude, Path(spec_lint).resolve(), Path(scratch).resolve(), api)
        api.shutdown()
    for what, holds in results.items():
        print(f"{'ok' if holds else 'FAILED'}: {what}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
