"""Runs the examples of the README and the manual: each page top to bottom, in an empty folder.

- A `python` block is executed and a `pycon` block is a doctest; those of a page share their variables.
- In a `console` block, each `$` line that calls symbound or cat is run, and the lines under it must appear in its
  output, spacing aside. `...` matches anything. A command may refuse its input only if the page shows what it says.
- `<!-- file: NAME -->` before a block writes the block to that file instead, and `<!-- not run -->` skips it.
"""

import doctest
import importlib
import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(
    r"^(?: *<!-- (?P<mark>not run|file: (?P<file>\S+)) -->\s*\n)?"
    r" *(?P<fence>`{3,})(?P<language>\w*).*\n(?P<text>(?s:.*?))^ *(?P=fence)$",
    re.MULTILINE,
)
COMMAND = re.compile(r"^\$ (?P<line>(?:.*\\\n)*.*)\n(?P<shown>(?:(?!\$ ).*\n)*)", re.MULTILINE)


def appears(shown, output):
    wanted = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
    return re.search(wanted, " ".join(output.split())) is not None


def run_console(text, place):
    symbound = f'symbound() {{ {shlex.quote(sys.executable)} -m symbound "$@"; }}\n'
    for line, shown in COMMAND.findall(text):
        if not re.search(r"^cat |(^|\| *)symbound\b", line):
            continue
        done = subprocess.run(
            symbound + line,
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env={**os.environ, "PYTHONUTF8": "1"},
            timeout=900,
        )
        account = f"{place}: `{line}` gave status {done.returncode} and printed\n{done.stdout}"
        assert "Traceback" not in done.stdout, account
        assert done.returncode in (0, 1, 3) or (done.returncode == 2 and shown.strip(". \n")), account
        assert appears(shown, done.stdout), f"{account}\nbut the page shows\n{shown}"


def run_doctest(text, variables, page, line):
    test = doctest.DocTestParser().get_doctest(text, variables, page.name, str(page), line)
    runner, said = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE), []
    assert not runner.run(test, out=said.append, clear_globs=False).failed, "".join(said)
    variables.update(test.globs)


def run_page(page):
    source, variables = page.read_text(encoding="utf-8"), {"__name__": "example"}
    for block in BLOCK.finditer(source):
        text, line = textwrap.dedent(block["text"]), source.count("\n", 0, block.start("text"))
        importlib.invalidate_caches()
        if block["file"]:
            Path(block["file"]).parent.mkdir(parents=True, exist_ok=True)
            Path(block["file"]).write_text(text, encoding="utf-8")
        elif block["mark"]:
            continue
        elif block["language"] == "python":
            exec(compile("\n" * line + text, str(page), "exec"), variables)
        elif block["language"] == "pycon":
            run_doctest(text, variables, page, line)
        elif block["language"] == "console":
            run_console(text, f"{page.name}:{line}")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for name in [path.stem for path in tmp_path.glob("*.py")]:  # the next page may write a module of the same name
        sys.modules.pop(name, None)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, folder):
    run_page(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    "example",
    [
        "```python\nassert 1 == 2\n```",
        "```python\nx = 1\n```\n\n```pycon\n>>> x\n2\n```",
        "<!-- file: a.txt -->\n```\none\ntwo\n```\n```console\n$ cat a.txt\ntwo\n...\none\n```",
        "```console\n$ symbound no-such-command\n```",
    ],
)
def test_a_wrong_example_is_caught(example, folder):
    page = folder / "page.md"
    page.write_text(f"<!-- not run -->\n{example}\n" if example.count("```") == 2 else "")
    run_page(page)
    page.write_text(example + "\n")
    with pytest.raises(AssertionError):
        run_page(page)
