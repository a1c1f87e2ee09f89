"""What a change leaves behind, judged by searching the text. It knows nothing of the formats."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from editor import Change

LINK = re.compile(r"\]\(<?([^)\s#>]+)|(?<!\S)@([\w./-]+\.md)")


def line_at(text: str, offset: int) -> str:
    return text[max(text.rfind("\n", 0, offset) + 1, offset - 90) : offset + 90].split("\n")[0]


def old_paths(root: Path, texts: dict[str, str], old: str) -> Iterator[tuple[str, str]]:
    """Each file and line that has the last two steps of `old`, unless they mean something else."""
    ending = "/".join(old.split("/")[-2:])
    if "/" not in ending:
        return
    pattern = re.compile(rf"([\w./-]*/)?(?<![\w-]){re.escape(ending)}(?![\w-]|\.\w)", re.ASCII)
    has_namesake = any(f"/{ending}/" in f"/{path}/" for path in texts)
    for path, text in texts.items():
        for found in pattern.finditer(text) if ending in text else []:
            written = posixpath.normpath(found[0].lstrip("/"))
            meant = [os.path.normpath(folder / written) for folder in Path(path).parents]
            if not any((root / it).exists() for it in meant) and (old in meant or not has_namesake):
                yield path, line_at(text, found.start())


def old_names(texts: dict[str, str], name: str, is_agent: bool) -> Iterator[tuple[str, str]]:
    """Each file and line that still calls `name`."""
    agent = r"""(?:Agent|Task)\(|subagent_type["'`]?\s*[:=]\s*"""
    call = agent if is_agent else r"Skill\((?:skill[:=] ?)?"
    pattern = re.compile(rf"""(?:{call})["'`/]*(?:[\w-]+:)*{re.escape(name)}(?![\w-]|:\w)""")
    for path, text in texts.items():
        for found in pattern.finditer(text) if name in text else []:
            yield path, line_at(text, found.start())


def working_links(root: Path, path: str, text: str) -> list[bool]:
    """For each link and import, whether it leads to something from its file."""
    targets = (unquote(link or imported) for link, imported in LINK.findall(text))
    folder = root / posixpath.dirname(path)
    return [not it.startswith("/") and os.path.exists(folder / it) for it in targets]


def broken_links(
    root: Path, texts: dict[str, str], change: Change, links: dict[str, list[bool]]
) -> Iterator[tuple[str, str]]:
    """Each file and line with a link that worked, as `links` tells, and works no more."""
    names = [posixpath.basename(it) for it, _ in change.moves]
    for old, worked in links.items():
        path = change.after(old)
        if path != old or old in change.edits or any(it in texts[path] for it in names):
            works = working_links(root, path, texts[path])
            for found, did, does in zip(LINK.finditer(texts[path]), worked, works, strict=False):
                if did and not does:
                    yield path, line_at(texts[path], found.start())
