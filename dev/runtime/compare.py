#!/usr/bin/env python3
"""Compare what spec-lint says is dropped, refused or left without tools with what Claude Code does.

Needs `claude` and `git` on PATH, and no account. Claude Code runs on a copy, against a mock API on
loopback, and runs none of the project's commands. Exits with 1 if spec-lint raised a false alarm.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from observe import MARKETPLACE, SETTINGS, Observed, observe, read_object

# How a finding says that the file which has it, or a part of that, does not work.
CLAIMS = {
    "agent": r"drops the agent|not load (it|the agent|this agent)|gets no tools",
    "skill": r"does not load this|neither the user nor the model",
    "plugin": r"does not load the plugin",
    "marketplace": r"cannot add the marketplace|cannot be installed",
    "settings": r"drops every setting",
    "servers": r"^(mcp/invalid-server|syntax/invalid-json)",
    "memory": r"^memory/hidden-agents-file",
}
# An agent that asks for no tools, or only for those of servers, which do not start here.
TOOLLESS = re.compile(
    r"""^tools: *(\[ *\]|""|''|\[?["']?mcp__\S+(, *["']?mcp__\S+)*) *$""", re.MULTILINE
)

# A kind, a file, and whether Claude Code loses it.
Subject = tuple[str, str, bool]


def findings_of(spec_lint: str, project: Path) -> dict[str, list[str]]:
    """Each finding as `rule: message`, by file."""
    words = [spec_lint, "check", "--format=json", "--show=info"]
    done = subprocess.run(words, cwd=project, capture_output=True, encoding="utf-8", check=False)
    if not done.stdout:
        raise RuntimeError(f"spec-lint did not run: {done.stderr.strip()}")
    findings = defaultdict(list)
    for it in json.loads(done.stdout)["diagnostics"]:
        findings[it["path"]].append(f"{it['rule']}: {it['message']}")
    return findings


def pages(project: Path, folder: Path, pattern: str) -> Iterator[tuple[str, str]]:
    """The path and text of each regular file in `folder` that matches."""
    for file in sorted(folder.glob(pattern)):
        if file.is_file() and file.resolve() == file:
            yield file.relative_to(project).as_posix(), file.read_text("utf-8-sig", "replace")


def agents(project: Path, seen: Observed) -> Iterator[Subject]:
    for folder in [".claude", *sorted(seen.plugins)]:
        # What a manifest leaves out is reported on the manifest.
        is_listed = "agents" in read_object(project / folder / ".claude-plugin/plugin.json")
        for file, text in pages(project, project / folder, "agents/**/*.md"):
            is_page = Path(file).name == "README.md"
            is_meant = (
                re.search("^description:", text[:2000], re.MULTILINE)
                and not is_listed
                and not is_page
            )
            if (file in seen.agents or is_meant) and not TOOLLESS.search(text):
                yield "agent", file, not seen.agents.get(file)


def skills(project: Path, seen: Observed) -> Iterator[Subject]:
    claude = project / ".claude"
    for file, text in pages(project, claude, "skills/*/SKILL.md"):
        # A skill with `paths` is not offered until a file matches.
        if not re.search("^paths:", text, re.MULTILINE):
            names = {
                Path(file).parent.name,
                *re.findall(r"^name: *['\"]?([^'\"\n]+)", text, re.MULTILINE),
            }
            yield "skill", file, not names & seen.skills
    for file, _ in pages(project, claude, "commands/**/*.md"):
        name = file.removeprefix(".claude/commands/").removesuffix(".md").replace("/", ":")
        yield "skill", file, name not in seen.skills


def subjects(project: Path, seen: Observed) -> Iterator[Subject]:
    yield from agents(project, seen)
    yield from skills(project, seen)
    for file, _ in pages(project, project, "**/.claude-plugin/plugin.json"):
        if "node_modules/" not in file:
            yield "plugin", file, Path(file).parent.parent.as_posix() not in seen.plugins
    if (project / MARKETPLACE).is_file():
        yield "marketplace", MARKETPLACE, not seen.is_marketplace_whole
    for file, text in pages(project, project, ".claude/settings*.json"):
        if file in SETTINGS.values() and text.strip() not in ("", "{}"):
            yield "settings", file, file not in seen.settings
    for file, text in pages(project, project, ".mcp.json"):
        declared = read_object(project / file).get("mcpServers")
        is_whole = isinstance(declared, dict) and seen.servers.issuperset(declared)
        if text.strip():
            yield "servers", file, not is_whole


def verdicts(
    project: Path, seen: Observed, found: dict[str, list[str]]
) -> Iterator[tuple[str, str]]:
    """For each thing that Claude Code could lose: the verdict, and a line about it."""
    all_subjects = list(subjects(project, seen))
    if found["AGENTS.md"]:
        all_subjects.append(("memory", "AGENTS.md", "AGENTS.md" not in seen.memory))
    for kind, file, is_lost in all_subjects:
        said = found[file]
        if kind == "plugin":
            said = said + found[(Path(file).parent.parent / "hooks/hooks.json").as_posix()]
        claims = [it for it in said if re.search(CLAIMS[kind], it)]
        # Of two namesakes, either may be the one that is dropped.
        if any(it.startswith(("agent/duplicate-name", "skill/duplicate-name")) for it in said):
            yield "agreed", file
        elif claims and not is_lost:
            yield "false alarm", f"{file}: {claims[0]}"
        elif is_lost and not claims:
            yield "missed", f"{file}: Claude Code loses this ({kind})"
        else:
            yield "agreed on a loss" if is_lost else "agreed", file


def unpack(case: Path, folder: Path) -> Path:
    """Writes the files of a `.case` into `folder`."""
    folder.mkdir()
    parts = re.split(r"^-- (.+) --\n", case.read_text("utf-8"), flags=re.MULTILINE)
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        file = (folder / name).resolve()
        if not name.startswith("fixed: ") and file.is_relative_to(folder):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8")
    return folder


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec_lint", metavar="BINARY", help="the spec-lint to compare")
    parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="a project or a .case")
    options = parser.parse_args()
    claude, spec_lint = shutil.which("claude"), shutil.which(options.spec_lint)
    if not claude or not spec_lint:
        parser.error(f"cannot run `{options.spec_lint if claude else 'claude'}`")
    for path in options.paths:
        if not (path.is_dir() or (path.is_file() and path.suffix == ".case")):
            parser.error(f"{path} is neither a folder nor a .case file")
    totals: Counter[str] = Counter()
    version = ""
    for path in options.paths:
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name).resolve()
            project = path.resolve() if path.is_dir() else unpack(path, scratch / "case")
            try:
                seen = observe(claude, project, scratch)
                found = findings_of(str(Path(spec_lint).resolve()), project)
                results, version = list(verdicts(project, seen, found)), seen.version
            except (RuntimeError, subprocess.TimeoutExpired) as error:
                results = [("not compared", str(error))]
        for verdict, line in results:
            totals[verdict] += 1
            if not verdict.startswith("agreed"):
                print(f"{verdict}: {path}: {line}", flush=True)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(totals.items()))
    print(f"Claude Code {version}: {counts or 'nothing to compare'}")
    return 1 if totals["false alarm"] else 2 if totals["not compared"] else 0


if __name__ == "__main__":
    sys.exit(main())
