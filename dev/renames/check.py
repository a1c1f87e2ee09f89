#!/usr/bin/env python3
"""Rename each skill and agent of a project in turn, and move its files, through the real server.

Works on copies. Exits with 1 if a change brings a new finding, breaks a symbolic link, or leaves
an old path or call in a file that the server's warning does not name.
"""

import argparse
import difflib
import json
import os
import posixpath
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import stale
from editor import BOM, Change, Refused, Server, edited

NAME = re.compile(r"""^name ?[:=] *["']?([^"'\r\n]+)""", re.MULTILINE)
# What lies directly in one of these is the user's to name.
COLLECTIONS = {"skills", "agents", "commands", "hooks", "scripts", "references", "tasks", "plugins"}
SUBFOLDER = "moved-here"
CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопщрстувшжыз")


def read(root: Path) -> dict[str, str]:
    texts = {}
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(set(folders) - {".git", "node_modules"})
        for file in (Path(folder, it) for it in sorted(files)):
            if file.is_file() and not file.is_symlink():
                try:
                    texts[file.relative_to(root).as_posix()] = file.read_bytes().decode()
                except UnicodeDecodeError:
                    continue
    return texts


def write(root: Path, texts: dict[str, str]) -> None:
    for path, text in texts.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())


def move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)
    if source.parent.name == SUBFOLDER:
        source.parent.rmdir()


def copy(source: Path, root: Path) -> None:
    """`source` is a folder, or a case whose files each follow a `-- path --` line."""
    if source.is_dir():
        shutil.copytree(source, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    else:
        _, *parts = re.split(r"^-- (.+) --\n", source.read_text("utf-8"), flags=re.MULTILINE)
        files = zip(parts[::2], parts[1::2], strict=True)
        write(root, {path: text for path, text in files if not path.startswith("fixed: ")})
    (root / ".git").mkdir(parents=True)
    # The server tells the project's own URLs by its origin.
    if (source / ".git/config").is_file():
        shutil.copy(source / ".git/config", root / ".git")


def definitions(texts: dict[str, str]) -> list[tuple[str, re.Match[str]]]:
    specs = (it for it in texts if it.endswith("SKILL.md") or "/agents/" in f"/{it}")
    return [(path, name) for path in specs if (name := NAME.search(texts[path]))]


def respell(root: Path, how: list[str]) -> None:
    texts = read(root)
    names = {name[1] for _, name in definitions(texts) if re.fullmatch(r"\w+(-\w+)+", name[1])}
    word = re.compile(r"[\w-]+")

    def foreign(text: str) -> str:
        return word.sub(lambda it: it[0].translate(CYRILLIC) if it[0] in names else it[0], text)

    for path, text in texts.items():
        if "cyrillic" in how:
            os.renames(root / path, root / foreign(path))
            path, text = foreign(path), foreign(text)
        if "crlf" in how and path.endswith((".md", ".json", ".yml", ".yaml", ".toml")):
            text = re.sub(r"\r?\n", "\r\n", text)
        if "bom" in how and path.endswith(".md"):
            text = BOM + text.removeprefix(BOM)
        write(root, {path: text})


def movable(texts: dict[str, str]) -> list[tuple[str, str]]:
    """A new name for each thing in a collection, and a subfolder for each script and page."""
    paths = {it.as_posix() for path in texts for it in [Path(path), *Path(path).parents]}
    moves = []
    for path in sorted(paths):
        folder, name = posixpath.split(path)
        is_fixed = name[:1].isupper() or name.startswith(".") or name.endswith((".json", ".yaml"))
        is_steering = re.search(r"(^|/)(\.claude|\.converge|skills|plugins)/", path)
        if posixpath.basename(folder) in COLLECTIONS and is_steering and not is_fixed:
            stem, dot, rest = name.partition(".")
            moves.append((path, f"{folder}/{stem}-moved{dot}{rest}"))
            if posixpath.basename(folder) in {"hooks", "scripts", "references"}:
                moves.append((path, f"{folder}/{SUBFOLDER}/{name}"))
    return moves


class Trial:
    """A copy of the project, to which each change is applied and from which it is taken back."""

    def __init__(self, root: Path, options: argparse.Namespace, tally: Counter[str]) -> None:
        self.root, self.options, self.tally = root, options, tally
        self.texts = read(root)
        self.findings = self.lint(Change())
        pages = (it for it in self.texts if it.endswith(".md"))
        self.links = {it: stale.working_links(root, it, self.texts[it]) for it in pages}
        self.symlinks = [it for it in root.rglob("*") if it.is_symlink() and it.exists()]

    def lint(self, change: Change) -> Counter[tuple[str, str]]:
        linter = self.options.linter or self.options.binary
        command = [linter.resolve(), "--show", "info", "--format", "json"]
        output = subprocess.run(command, cwd=self.root, capture_output=True, check=False).stdout
        findings = json.loads(output)["diagnostics"] if output else []
        return Counter((change.before(it["path"]), it["rule"]) for it in findings)

    @contextmanager
    def applied(self, change: Change) -> Iterator[dict[str, str]]:
        old, new = {}, {}
        for path, edits in change.edits.items():
            real = (self.root / path).resolve().relative_to(self.root).as_posix()
            old[real], new[real] = self.texts[real], edited(self.texts[real], edits)
        write(self.root, new)
        for source, target in change.moves:
            move(self.root / source, self.root / target)
        for path in new if self.options.diff else []:
            lines = difflib.unified_diff(old[path].splitlines(), new[path].splitlines(), n=0)
            print(*(f"    {path}: {it}" for it in list(lines)[2:] if it[0] == "+"), sep="\n")
        yield {change.after(path): text for path, text in (self.texts | new).items()}
        for source, target in reversed(change.moves):
            move(self.root / target, self.root / source)
        write(self.root, old)

    def judge(self, title: str, change: Change, name: str = "", is_agent: bool = False) -> None:
        if self.options.diff:
            print(f"  {title} {change.warnings}")
        with self.applied(change) as texts:
            left = list(stale.broken_links(self.root, texts, change, self.links))
            for old, _ in change.moves:
                left += stale.old_paths(self.root, texts, old)
            if name:
                left += stale.old_names(texts, name, is_agent)
            faults = [f"new {rule} in {path}" for path, rule in self.lint(change) - self.findings]
            moved = (
                self.root / change.after(str(it.relative_to(self.root))) for it in self.symlinks
            )
            if "symbolic link" not in change.warnings:
                faults += [f"{it} leads nowhere" for it in moved if not it.exists()]
        is_cut_short = re.search(r"\d+ more|…`", change.warnings)
        for path, line in dict.fromkeys(left):
            if f"`{change.before(path)}`" in change.warnings or is_cut_short:
                self.tally["places left, with a warning"] += 1
                if self.options.diff:
                    print(f"    left in {path}: {line.strip()}")
            else:
                faults.append(f"stale in {path}: {line.strip()}")
        self.tally["edits"] += sum(map(len, change.edits.values()))
        self.tally["faults"] += len(faults)
        for fault in faults:
            print(f"FAULT {title}: {fault}")


def check(source: Path, options: argparse.Namespace, scratch: Path, tally: Counter[str]) -> None:
    served, changed = scratch / "served", scratch / "changed"
    copy(source, served)
    if options.spelling:
        respell(served, options.spelling)
    shutil.copytree(served, changed, symlinks=True)
    trial = Trial(changed, options, tally)
    named, moves = definitions(trial.texts), movable(trial.texts)
    bearers = Counter(name[1] for _, name in named)
    chance = random.Random(1)
    with closing(Server(options.binary.resolve(), served)) as server:
        for path, name in chance.sample(named, min(len(named), options.renames)):
            title = f"{source.name}: renaming {path}"
            new = "новое-имя" if "cyrillic" in options.spelling else "fresh-name"
            try:
                change = server.rename(path, trial.texts[path], name.start(1), new)
            except Refused as reason:
                tally["refused"] += 1
                if options.diff:
                    print(f"  {title} is refused: {reason}")
                continue
            if change:
                tally["renames"] += 1
                unique = name[1] if bearers[name[1]] == 1 else ""
                trial.judge(title, change, unique, is_agent=not path.endswith("SKILL.md"))
        for old, new in chance.sample(moves, min(len(moves), options.moves)):
            tally["moves"] += 1
            trial.judge(f"{source.name}: moving {old} to {new}", server.move(old, new))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="spec-lint")
    parser.add_argument("projects", type=Path, nargs="+", help="folders, or .case files")
    parser.add_argument("--renames", type=int, default=sys.maxsize, help="at most, in a project")
    parser.add_argument("--moves", type=int, default=20, help="at most, in a project")
    parser.add_argument(
        "--spelling", action="append", default=[], choices=["crlf", "bom", "cyrillic"]
    )
    parser.add_argument("--linter", type=Path, help="another build, to compare the findings")
    parser.add_argument("--diff", action="store_true", help="show edits, warnings and refusals")
    options = parser.parse_args()
    tally: Counter[str] = Counter(renames=0, moves=0, refused=0, faults=0)
    for source in options.projects:
        with tempfile.TemporaryDirectory() as scratch:
            check(source, options, Path(scratch).resolve(), tally)
    print(", ".join(f"{what}: {count}" for what, count in tally.items()))
    return int(tally["faults"] > 0 or tally["renames"] + tally["moves"] == 0)


if __name__ == "__main__":
    sys.exit(main())
