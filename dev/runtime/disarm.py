"""A copy of a project in which nothing can run or connect, and that is as valid as it was."""

import codecs
import json
import os
from pathlib import Path
from typing import Any

# Ends each Markdown file of the copy, with the file's number, so that a request shows its files.
MARK = "runtime-check-file-"
COMMAND_KEYS = {
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "command",
    "gcpAuthRefresh",
    "headersHelper",
    "otelHeadersHelper",
    "processWrapper",
    "proxyAuthHelper",
}
# Claude Code installs the packages of a plugin that has a `package.json`.
LEFT_OUT = {".git", ".venv", "node_modules", "package.json", "target"}


def copy(source: Path, target: Path, url: str) -> list[str]:
    """Returns the Markdown files by their numbers. Files that are not those or JSON are emptied."""
    pages: list[str] = []
    for folder, folders, files in os.walk(source):
        folders[:] = [name for name in folders if name not in LEFT_OUT]
        (target / Path(folder).relative_to(source)).mkdir()
        for old in (Path(folder, name) for name in folders + files if name not in LEFT_OUT):
            inside = old.relative_to(source)
            new = target / inside
            if old.is_symlink():
                real = Path(os.path.realpath(old))
                if real.is_relative_to(source):
                    new.symlink_to(target / real.relative_to(source))
            elif not old.is_file():
                continue
            elif old.suffix == ".json":
                new.write_bytes(disarmed_file(old, url))
            elif old.suffix.lower() == ".md":
                new.write_bytes(old.read_bytes() + f"\n\n{MARK}{len(pages)}.\n".encode())
                pages.append(inside.as_posix())
            else:
                new.touch()
    return pages


def disarmed_file(file: Path, url: str) -> bytes:
    content = file.read_bytes()
    text = content.decode("utf-8-sig", "replace")
    if not text.strip():
        return content
    try:
        value = disarmed(json.loads(text), url, "mcpServers" if file.name == ".mcp.json" else "")
    except (ValueError, RecursionError):
        return b"{"
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    return mark + json.dumps(value).encode()


def disarmed(value: Any, url: str, key: str) -> Any:
    """`value`, which stands under `key`, with `true` for each command and `url` for each URL."""
    if isinstance(value, dict):
        if key == "env":
            return {f"UNUSED_{at}": item for at, item in enumerate(value.values())}
        if key == "extraKnownMarketplaces":
            return {}
        return {name: disarmed(item, url, name) for name, item in value.items()}
    if isinstance(value, list):
        return [disarmed(item, url, key) for item in value]
    if not isinstance(value, str) or not value:
        return value
    if key == "url":
        return url
    if key == "mcpServers" and "://" in value:
        return f"{url}/bundle{Path(value).suffix}"
    if key in COMMAND_KEYS:
        return "true"
    # A main agent without the Agent tool could start no other.
    return "" if key == "agent" else value
