"""The editor server, as an editor sees it."""

import asyncio
import os
import sys

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

pytestmark = pytest.mark.asyncio(loop_scope="module")
WRONG = "We have 𝒳 \\[ (x+1)^2 = x^2 + 3x + 1. \\] % mine\n"
RIGHT = WRONG.replace("3x", "2x")
RANGED = "Let $x > 0$. Then\n{}\nx^2 \\le x\n{}\n"


@pytest_lsp.fixture(
    scope="module", loop_scope="module", config=ClientServerConfig([sys.executable, "-m", "symbound", "lsp"])
)
async def client(lsp_client: LanguageClient):
    lsp_client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
    await lsp_client.initialize_session(types.InitializeParams(client_capabilities("visual-studio-code")))
    yield
    await lsp_client.shutdown_session()


class Buffer:
    def __init__(self, client, path, text):
        self.client, self.text, self.version, self.id = client, text, 0, types.TextDocumentIdentifier(path.as_uri())
        client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(self.id.uri, "", 0, text)))

    def type(self, text):
        self.text, self.version = text, self.version + 1
        edition = types.VersionedTextDocumentIdentifier(self.version, self.id.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(edition, [change]))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id))

    async def hover(self, line):
        found = await self.client.text_document_hover_async(types.HoverParams(self.id, types.Position(line, 0)))
        return found.contents.value if found else ""

    async def verdict(self, line):
        async with asyncio.timeout(300):
            while not (words := await self.hover(line)) or "not been checked yet" in words:
                await asyncio.sleep(0.05)
        return words.split("**")[1]

    async def apply(self, title, line):
        place = types.Range(types.Position(line, 0), types.Position(line, 0))
        wish = types.CodeActionParams(self.id, place, types.CodeActionContext([]))
        [action] = [x for x in await self.client.text_document_code_action_async(wish) if x.title.startswith(title)]
        [edit], lines = action.edit.changes[self.id.uri], self.text.splitlines(keepends=True)
        start, end, units = edit.range.start, edit.range.end, lines[edit.range.start.line].encode("utf-16-le")
        before, after = units[: 2 * start.character], units[2 * end.character :]
        lines[start.line] = before.decode("utf-16-le") + edit.new_text + after.decode("utf-16-le")
        self.type("".join(lines))


async def shown(client, uri, codes):
    async with asyncio.timeout(300):
        while uri not in client.diagnostics or [each.code for each in client.diagnostics[uri]] != codes:
            await asyncio.sleep(0.05)
    return client.diagnostics[uri]


async def test_a_slip_in_a_new_file_is_shown_explained_and_mended(client, tmp_path):
    notes = Buffer(client, tmp_path / "my notes.tex", "% !TEX root = main.tex\n" + WRONG)
    (tmp_path / "main.tex").write_text("\\documentclass{article}")
    [flag] = await shown(client, notes.id.uri, ["refuted"])
    assert flag.range == types.Range(types.Position(1, 22), types.Position(1, 23))
    assert "**refuted**" in (words := await notes.hover(1)) and "at x = " in words
    await notes.apply("Write 2 for 3", 1)
    assert notes.text.endswith(RIGHT) and await notes.verdict(1) == "proved"
    await shown(client, notes.id.uri, [])
    assert os.listdir(tmp_path) == ["main.tex"]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.tex", RANGED.format("\\[", "\\]").replace("\n", "\r\n"), 2),
        ("b.tex", "Let $x > 0$. Then $$ x^2 \\le x $$ % mine", 0),
        ("a.md", RANGED.format("\n$$", "$$"), 3),
        ("b.md", RANGED.format("\n```math", "```"), 3),
        ("c.md", "> Let $x > 0$. Then\n> $$ x^2 \\le x $$\n", 1),
        ("d.md", "Let $x > 0$, then $$ x^2 \\le x $$\n", 0),
    ],
)
@pytest.mark.parametrize(("title", "verdict"), [("Add the hypothesis", "proved"), ("Skip", "skipped")])
async def test_a_comment_is_put_where_it_takes_effect(client, tmp_path, name, text, line, title, verdict):
    notes = Buffer(client, tmp_path / name, text)
    assert await notes.verdict(line) == "refuted"
    await notes.apply(title, line)
    [line] = [number for number, source in enumerate(notes.text.splitlines()) if "x^2" in source]
    assert await notes.verdict(line) == verdict
    assert notes.text.count("\r") in (0, notes.text.count("\n"))
    notes.close()


async def test_included_files_unsaved_macros_and_closing(client, tmp_path):
    (part := tmp_path / "part.tex").write_text(RIGHT.replace("2x", "\\c x"), encoding="utf-8")
    (tmp_path / "macros.tex").write_text("\\def\\c{3}")
    root = Buffer(client, tmp_path / "main.tex", "\\input{macros}\\input{part}\n\\input{lost}")
    await shown(client, part.as_uri(), ["refuted"])
    assert (await shown(client, root.id.uri, ["unread"]))[0].range.start.line == 1
    macros = Buffer(client, tmp_path / "macros.tex", "\\def\\c{2}")
    await shown(client, part.as_uri(), [])
    macros.close()
    await shown(client, part.as_uri(), ["refuted"])
    root.close()
    await shown(client, part.as_uri(), [])
    await shown(client, root.id.uri, [])


async def test_faults_are_diagnostics_and_settings_are_read_again(client, tmp_path):
    notes = Buffer(client, tmp_path / "a.tex", WRONG + "% symbound: giv")
    [fault] = await shown(client, notes.id.uri, ["error"])
    assert fault.range.start.line == 1 and fault.message.startswith("`giv` is not a comment")
    notes.type(WRONG)
    await shown(client, notes.id.uri, ["refuted"])
    (tmp_path / "symbound.toml").write_text("exclude = 'a.tex'")
    client.text_document_did_save(types.DidSaveTextDocumentParams(notes.id))
    await shown(client, notes.id.uri, [])
    notes.close()


async def test_an_edit_goes_before_the_work_that_was_waiting(client, tmp_path):
    slow = "".join(
        f"\\section{{A}} For $y > 0$, \\[ \\ln(1 + {k}y) \\ge {k}y - {k * k}y^2/2. \\]\n" for k in range(2, 150)
    )
    notes = Buffer(client, tmp_path / "a.tex", slow)
    await notes.verdict(0)
    notes.type(slow + "\\section{B}" + WRONG.replace("3x", "7x"))
    await shown(client, notes.id.uri, ["refuted"])
    assert "not been checked yet" in await notes.hover(90)
    notes.close()


async def test_python_is_never_run(client, tmp_path):
    code = f"from symbound import theorem\nopen({str(tmp_path / 'ran')!r}, 'w')\n@theorem(True)\ndef t(step): ..."
    (tmp_path / "proof.py").write_text(code)
    (tmp_path / "symbound.toml").write_text("root = 'proof.py'")
    script, notes = Buffer(client, tmp_path / "proof.py", code), Buffer(client, tmp_path / "a.tex", RIGHT)
    client.text_document_did_save(types.DidSaveTextDocumentParams(script.id))
    assert await notes.verdict(0) == "proved" and not await script.hover(2)
    assert not (tmp_path / "ran").exists() and script.id.uri not in client.diagnostics
