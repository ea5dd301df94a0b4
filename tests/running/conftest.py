import os
import subprocess
import sys

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def files(texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")

    return files


@pytest.fixture
def run(write):
    def command(*arguments, env=(), **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        line = [sys.executable, "-P", "-m", "symbound", *arguments]
        return subprocess.run(line, env=os.environ | dict(env), text=True, check=False, **streams)

    return command
