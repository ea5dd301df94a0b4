import re
import shutil
import subprocess

import pytest

_CHROMIUM_FLAGS = (
    "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
)


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles a document, which must have no error, undefined reference or overfull line. Gives its text and log."""
    programs = _program("pdflatex"), _program("pdftotext")

    def compile_document(source):
        (tmp_path / "main.tex").write_text(source, encoding="utf-8")
        for _ in range(3):
            done = subprocess.run(
                [programs[0], "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main"],
                cwd=tmp_path,
                capture_output=True,
                timeout=600,
            )
            log = (tmp_path / "main.log").read_text(encoding="latin-1")
            assert done.returncode == 0, log[-3000:]
            if "Rerun to get" not in log:
                break
        assert (
            re.findall(
                r"^(?:Overfull|Missing character|(?:LaTeX|pdfTeX) [Ww]arning.*(?:undefined|multiply|identifier)).*",
                log,
                re.M,
            )
            == []
        )
        text = subprocess.run([programs[1], "main.pdf", "-"], cwd=tmp_path, capture_output=True, check=True).stdout
        return " ".join(text.decode().split()), log

    return compile_document


@pytest.fixture(scope="module")
def chromium():
    program = _program("chromium", "chromium-browser", "google-chrome")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_CHROMIUM_FLAGS.split())
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium, tmp_path):
    """Opens a page, which must ask for nothing and log nothing."""

    def open_page(html):
        path, events = tmp_path / "report.html", []
        path.write_text(html, encoding="utf-8")
        page = chromium.new_page(offline=True)
        page.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))
        for kind in ("console", "pageerror", "dialog"):
            page.on(kind, lambda event: events.append(str(event)))
        page.goto(path.as_uri(), timeout=300_000)
        assert events == [path.as_uri()]
        return page

    return open_page
