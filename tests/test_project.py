"""The rules that hold the tree together: imports, packaging, and docs that match the commands."""

import argparse
import ast
import importlib
import pkgutil
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest
from scrapy.settings import Settings

from author_profiling.commands import main as profile
from corpus.commands import main as corpus
from tests.invented import people, write_jsonl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PROGRAMS = {"corpus": corpus, "profile": profile}
FOLDERS = {"corpus": "corpus", "crawler": "crawler", "profiling": "author_profiling"}


def imported_packages(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize("folder", FOLDERS)
def test_only_corpus_is_shared_between_packages(folder):
    ours = {*FOLDERS, *FOLDERS.values(), "benchmarks", "tests"}
    assert ours & set(imported_packages(folder)) <= {"corpus", FOLDERS[folder]}


def test_every_folder_of_code_is_packaged():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    found = {
        ".".join((package, *path.parent.relative_to(ROOT / folder).parts))
        for folder, package in (FOLDERS | {"migrations": "corpus.migrations"}).items()
        for path in (ROOT / folder).rglob("*.py")
    }
    assert found <= set(settings["tool"]["setuptools"]["packages"])


def test_help_loads_no_heavy_library():
    script = "import sys, corpus.commands, author_profiling.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "sqlalchemy", "rich", "scrapy", "torch"} & set(loaded)


def all_commands(name, command):
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from all_commands(f"{name} {word}", inner)


COMMANDS = dict(pair for item in PROGRAMS.items() for pair in all_commands(*item))


def typed_lines(text):
    """The command lines in a page or a help text: indented, fenced, or between backticks."""
    spans = re.findall(r"`([^`]+)`", re.sub(r"```.*", "", text))
    lines = re.findall(
        r"^(?: {2,}|\$ )(.+)|^((?:corpus|profile|scrapy) .* -.*)", text, re.MULTILINE
    )
    for line in (*spans, *map("".join, lines)):
        for part in " ".join(line.split()).split(" && "):
            if re.match(r"(corpus|profile|scrapy) [a-z-]+( |$)", part):
                yield shlex.split(part.replace("'", ""), comments=True)


def options_of(words):
    if words[0] == "scrapy":
        return scrapy_options(words[1])
    name = max((n for n in COMMANDS if words[: len(n.split())] == n.split()), key=len)
    command, rest = COMMANDS[name], words[len(name.split()) :]
    unknown = isinstance(command, click.Group) and rest and not rest[0].startswith("-")
    assert not unknown, f"no such command: {' '.join(words)}"
    return {"--help", *(o for p in command.params for o in (*p.opts, *p.secondary_opts))}


def scrapy_options(name):
    command = importlib.import_module(f"crawler.commands.{name}").Command()
    parser = argparse.ArgumentParser()
    command.settings = Settings()
    command.add_options(parser)
    return set(re.findall(r"--[\w-]+", parser.format_help()))


def check_commands(text):
    for words in typed_lines(text):
        used = {word.partition("=")[0] for word in words if word.startswith("--")}
        assert used <= options_of(words), " ".join(words)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_a_working_example_and_a_place_in_the_docs(name):
    example = COMMANDS[name].help.partition("Example")[2]
    assert name in example
    check_commands(example)
    assert any(name in page.read_text(encoding="utf-8") for page in PAGES)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_documented_commands_options_and_links_exist(page):
    text = page.read_text(encoding="utf-8")
    check_commands(text)
    every_option = {option for name in COMMANDS for option in options_of(name.split())}
    for name in ("crawl", "probe", "extract", "practice"):
        every_option |= scrapy_options(name)
    for script in (ROOT / "benchmarks").glob("*.py"):
        every_option |= set(re.findall(r'\(\s*"(--[a-z-]+)', script.read_text("utf-8")))
    assert set(re.findall(r"`(--[a-z-]+)", text)) <= every_option
    for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / link).exists()


@pytest.mark.parametrize("line", ["corpus exprot", "corpus export --splat", "scrapy probe --sav"])
def test_a_misspelled_command_would_be_noticed(line):
    with pytest.raises(AssertionError):
        check_commands(f"Type `{line}`.")


def test_the_python_page_runs_and_names_what_exists(tmp_path, monkeypatch, capsys):
    text = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    write_jsonl(tmp_path / "posts.jsonl", people(60))
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
    assert {"ngram-svm", "mine"} <= set(capsys.readouterr().out.replace(",", "").split())
    for name in re.findall(r"`((?:corpus|author_profiling)\.\w+\.[\w.]+)`", text):
        assert callable(pkgutil.resolve_name(name))
