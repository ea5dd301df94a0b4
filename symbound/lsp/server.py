"""The Language Server Protocol: diagnostics, hover and quick fixes, from what the session has found."""

from __future__ import annotations

import asyncio
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import count
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from symbound.lsp.fixes import fixes
from symbound.lsp.session import Checked, Session
from symbound.notes.findings import USUAL_LIMITS
from symbound.notes.report import NoteStep
from symbound.render.tally import details
from symbound.render.terminal import safe
from symbound.run.cache import Cache
from symbound.support.errors import place_in
from symbound.support.files import NOTE_SUFFIXES

_SUFFIXES = tuple(suffix for suffix in NOTE_SUFFIXES if suffix != ".ipynb")  # whose lines are not the editor's
_WATCHED = "**/*.{toml,json,tex,ltx,sty,cls,md,qmd}"
_Severity = types.DiagnosticSeverity


def serve(timeout: float | None, jobs: int, cache: bool) -> None:
    server = Server(timeout, jobs, cache)
    try:
        server.start_io()
    finally:
        server.session.close()


class Server(LanguageServer):
    def __init__(self, timeout: float | None, jobs: int, cache: bool) -> None:
        super().__init__("symbound", version("symbound"), text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.session = Session(USUAL_LIMITS.with_timeout(timeout), jobs, Cache.usual() if cache else None, self._tell)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._uris: dict[str, str] = {}  # of the open files, as the editor spells them
        self._published: dict[str, types.PublishDiagnosticsParams] = {}
        self._progress: asyncio.Task[None] | None = None
        self._has_changed, self._tokens = asyncio.Event(), count()
        quick_fixes = types.CodeActionOptions([types.CodeActionKind.QuickFix])
        self.feature(types.INITIALIZED)(lambda _: self._watch_files())
        self.feature(types.TEXT_DOCUMENT_DID_OPEN)(lambda params: self._change(params.text_document.uri))
        self.feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: self._change(params.text_document.uri))
        self.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: self._change(params.text_document.uri, False))
        self.feature(types.TEXT_DOCUMENT_DID_SAVE)(lambda _: self.session.check_all())
        self.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda _: self.session.check_all())
        self.feature(types.TEXT_DOCUMENT_HOVER)(lambda params: self._hover(params))
        self.feature(types.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)(lambda params: list(self._actions(params)))

    def _watch_files(self) -> None:
        workspace = self.client_capabilities.workspace
        if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
            wish = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.client_register_capability(types.RegistrationParams([wish]))

    def _change(self, uri: str, is_open: bool = True) -> None:
        if file := _file_of(uri):
            self._loop = asyncio.get_running_loop()
            self.session.change(file, self.workspace.get_text_document(uri).source if is_open else None)
            if is_open:
                self._uris[file] = uri
            else:
                self._uris.pop(file, None)
                self._publish()

    # Diagnostics

    def _tell(self) -> None:
        with suppress(RuntimeError):  # the editor has gone
            if self._loop:
                self._loop.call_soon_threadsafe(self._publish)

    def _publish(self) -> None:
        """An open file is told of by its own check, and any other by that of a document which includes it."""
        found: dict[str, list[types.Diagnostic]] = {}
        for name, checked in self.session.checked.items():
            own: dict[str, list[types.Diagnostic]] = {name: []}
            for file, diagnostic in self._diagnostics(checked):
                own.setdefault(os.path.realpath(file), []).append(diagnostic)
            found |= {file: each for file, each in own.items() if file == name or file not in self._uris}
        wanted = {self._uris.get(file) or Path(file).as_uri(): file for file in found}
        for uri in self._published.keys() - wanted.keys():
            del self._published[uri]
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        for uri, file in wanted.items():
            if file not in self._uris or self._current(uri):
                edition = self.workspace.get_text_document(uri).version if file in self._uris else None
                if self._published.get(uri) != (news := types.PublishDiagnosticsParams(uri, found[file], edition)):
                    self._published[uri] = news
                    self.text_document_publish_diagnostics(news)
        self._has_changed.set()
        window = self.client_capabilities.window
        if self._left and not self._progress and window and window.work_done_progress:
            self._progress = asyncio.create_task(self._show_progress())

    def _diagnostics(self, checked: Checked) -> Iterator[tuple[str, types.Diagnostic]]:
        report = checked.report
        for step in report.steps:
            if step.is_failure:
                severity = _Severity.Warning if step.suspect else _Severity.Error
                message = "\n".join([f"{step.label}: {safe(step.read_as or step.latex)}", *details(step)])
                yield step.file, types.Diagnostic(self._sign(step), message, severity, step.label, source="symbound")
        for message in [*report.warnings, *filter(None, [checked.error])]:
            file, line = place_in(message, report.file)
            place = types.Range(types.Position((line or 1) - 1, 0), types.Position(line or 1, 0))
            words = safe(message.removeprefix(f"{file}:{line}: "), lines=True)
            severity, code = (_Severity.Error, "error") if checked.error else (_Severity.Information, "unread")
            yield file, types.Diagnostic(place, words, severity, code, source="symbound")

    @property
    def _left(self) -> int:
        return sum(checked.left for checked in self.session.checked.values())

    async def _show_progress(self) -> None:
        token, progress = f"symbound-{next(self._tokens)}", self.work_done_progress
        await progress.create_async(token)
        progress.begin(token, types.WorkDoneProgressBegin("checking"))
        while self._left:
            progress.report(token, types.WorkDoneProgressReport(message=f"{self._left} steps left"))
            self._has_changed.clear()
            await self._has_changed.wait()
        progress.end(token, types.WorkDoneProgressEnd())
        progress.tokens.pop(token, None)
        self._progress = None

    # At the cursor

    def _current(self, uri: str) -> Checked | None:
        """None while its places are those of an earlier text."""
        file = _file_of(uri) or ""
        checked = self.session.checked.get(file)
        return checked if checked and checked.texts[file] == self.session.texts.get(file) else None

    def _steps(self, checked: Checked, place: types.Range) -> list[NoteStep]:
        """Those on these lines, the nearest first."""
        lines = range(place.start.line + 1, place.end.line + 2)
        steps = [step for step in checked.report.steps if step.line in lines and step.file == checked.report.file]
        return sorted(
            steps, key=lambda step: (step.line, abs(self._sign(step).start.character - place.start.character))
        )

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        checked = self._current(params.text_document.uri)
        for step in self._steps(checked, types.Range(params.position, params.position)) if checked else ():
            text = "\n".join([safe(step.read_as or step.latex), *details(step)])
            fence = "`" * (3 + max(map(len, re.findall("`+", text)), default=0))
            words = f"**{step.label}**{' (in the baseline)' * step.baseline}\n\n{fence}text\n{text}\n{fence}"
            return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, words), self._sign(step))
        return None

    def _actions(self, params: types.CodeActionParams) -> Iterator[types.CodeAction]:
        if not (checked := self._current(uri := params.text_document.uri)):
            return
        text = checked.texts[checked.report.file]
        lines, ending = re.split(r"\r\n?|\n", text), "\r\n" if "\r\n" in text else "\n"
        offered = {fix: step for step in self._steps(checked, params.range) for fix in fixes(step, checked.document)}
        for fix, step in offered.items():
            place = self._range(lines[fix.line - 1], fix.line, fix.column, fix.column + len(fix.old))
            yield types.CodeAction(
                safe(fix.title),
                types.CodeActionKind.QuickFix,
                [each for each in params.context.diagnostics if each.range == self._sign(step)],
                is_preferred=bool(fix.old),
                edit=types.WorkspaceEdit({uri: [types.TextEdit(place, fix.new.replace("\n", ending))]}),
            )

    def _sign(self, step: NoteStep) -> types.Range:
        return self._range(step.source, step.line, step.column, step.end_column)

    def _range(self, source: str, line: int, *columns: int) -> types.Range:
        units = self.workspace.position_codec.client_num_units
        return types.Range(*[types.Position(line - 1, units(source[: column - 1])) for column in columns])


def _file_of(uri: str) -> str | None:
    """None unless it is a file of notes."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.realpath(path) if path and path.lower().endswith(_SUFFIXES) else None
