"""What Claude Code makes of a project."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import disarm
from mock_api import MAIN_THREAD, MockApi

MARKETPLACE = ".claude-plugin/marketplace.json"
SETTINGS = {
    "projectSettings": ".claude/settings.json",
    "localSettings": ".claude/settings.local.json",
}
GUARDS = {"disableAllHooks": True, "disableSkillShellExecution": True}
# The ways in which an installation fails for the entry's sake, and not for the plugin's.
REFUSED_ENTRY = re.compile("entry is invalid|not found in marketplace|[Ss]ource path")
TIMEOUT_SECONDS = 540


@dataclass
class Observed:
    version: str
    # The tools of each agent file that started.
    agents: dict[str, list[str]]
    # The names of the skills and commands that the user or the model is offered.
    skills: set[str]
    # The Markdown files that the conversation starts with.
    memory: set[str]
    # The folders of the plugins that loaded.
    plugins: set[str]
    settings: set[str]
    servers: set[str]
    # Whether the root's marketplace can be added, and each of its own plugins installed.
    is_marketplace_whole: bool


class Claude:
    """Claude Code with a cleared environment, a home of its own and the mock for its API."""

    def __init__(self, program: str, project: Path, home: Path, url: str) -> None:
        home.mkdir()
        self.program, self.project = program, project
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "TMPDIR": str(home),
            "CLAUDE_CONFIG_DIR": str(home),
            "ANTHROPIC_API_KEY": "unused",
            "ANTHROPIC_BASE_URL": url,
            "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
            "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "ENABLE_TOOL_SEARCH": "false",
            "SLASH_COMMAND_TOOL_CHAR_BUDGET": "10000000",
        }

    def run(self, *words: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            words,
            cwd=self.project,
            env=self.environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )

    def session(self, *options: str) -> tuple[dict[str, Any], dict[str, Any]]:
        """The message that opens a session, and its answer about settings."""
        question = {"subtype": "get_settings"}
        messages = [
            {"type": "control_request", "request_id": "settings", "request": question},
            {"type": "user", "message": {"role": "user", "content": "go"}},
        ]
        manifests = sorted(self.project.rglob(".claude-plugin/plugin.json"))
        done = self.run(
            self.program,
            "--print",
            "--verbose",
            "--input-format=stream-json",
            "--output-format=stream-json",
            "--permission-mode=manual",
            f"--append-system-prompt={MAIN_THREAD}",
            f"--settings={json.dumps(GUARDS)}",
            *(f"--plugin-dir={manifest.parent.parent}" for manifest in manifests),
            *options,
            stdin="".join(json.dumps(message) + "\n" for message in messages),
        )
        lines = [json.loads(line) for line in done.stdout.split("\n") if line.startswith("{")]
        openings = [line for line in lines if line.get("subtype") == "init"]
        answers = [line["response"] for line in lines if line["type"] == "control_response"]
        if not openings or not answers:
            raise RuntimeError(f"Claude Code did not start: {done.stderr[-500:]}")
        return openings[0], answers[0]["response"]

    def installs_marketplace(self) -> bool:
        file = self.project / MARKETPLACE
        if not file.is_file():
            return True
        marketplace = read_object(file)
        # Some names are kept for Anthropic's own repositories.
        if isinstance(marketplace.get("name"), str) and marketplace["name"]:
            marketplace["name"] = re.sub(r"\w", "x", marketplace["name"])
            file.unlink()
            file.write_text(json.dumps(marketplace))
        if self.run(self.program, "plugin", "marketplace", "add", str(self.project)).returncode:
            return False
        for entry in marketplace["plugins"]:
            if not isinstance(entry, dict) or not isinstance(entry.get("name"), str):
                return False
            # An object would be fetched, or made by a command.
            if not isinstance(entry.get("source"), dict):
                plugin = f"{entry['name']}@{marketplace['name']}"
                done = self.run(self.program, "plugin", "install", "--", plugin)
                if REFUSED_ENTRY.search(done.stdout + done.stderr):
                    return False
        return True


def read_object(file: Path) -> dict[str, Any]:
    """Empty if the file is missing or holds no JSON object."""
    try:
        value = json.loads(file.read_text("utf-8-sig"))
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def observe(program: str, source: Path, scratch: Path) -> Observed:
    project = scratch / "project"
    with MockApi() as api:
        pages = disarm.copy(source, project, api.url)
        claude = Claude(program, project, scratch / "home", api.url)
        # An agent with `isolation: worktree` needs a commit.
        claude.run("git", "init")
        author = ["-c", "user.name=check", "-c", "user.email=check@example.invalid"]
        claude.run("git", *author, "commit", "--allow-empty", "--message=start")
        opening, settings = claude.session()
        # This option keeps the servers in an agent's frontmatter from starting.
        api.start_agents(opening["agents"])
        claude.session("--strict-mcp-config")
        is_marketplace_whole = claude.installs_marketplace()
        api.shutdown()
    first = api.requests[0]
    listing = first.partition("available for use with the Skill tool:")[2]
    offered = re.findall(r"\\n- (\S+?)(?:: | \(|\\n)", listing)
    folders = [Path(plugin["path"]) for plugin in opening["plugins"]]
    return Observed(
        version=opening["claude_code_version"],
        agents={pages[number]: tools for number, tools in api.tools.items()},
        skills={*opening["slash_commands"], *opening["skills"], *offered},
        memory={pages[int(it)] for it in re.findall(rf"{disarm.MARK}(\d+)", first)},
        plugins={it.relative_to(project).as_posix() for it in folders if it.is_absolute()},
        settings={SETTINGS[it["source"]] for it in settings["sources"] if it["source"] in SETTINGS},
        servers={server["name"] for server in opening["mcp_servers"]},
        is_marketplace_whole=is_marketplace_whole,
    )
