import json
import os
import pty
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context

import pytest
import sympy
from click.testing import CliRunner

import symbound
from symbound.cli import main


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, ["prove", "--timeout", "60", *arguments], input=stdin, catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["x**2 >= 0"], 0, "proved"),
        (["-log(delta) > 0", "--given", "0 < δ < 1"], 0, "proved"),
        (["--given", "-h > 0", "-h >= 0"], 0, "proved"),
        (["--x == x"], 0, "proved"),
        (["--", "-x**2 <= 0"], 0, "proved"),
        (["n**2 + k**2 >= n + k", "--integer", "n,k"], 0, "proved"),
        ([r"\sqrt{x^2} = x"], 1, "repair (proved): it holds if also x >= 0"),
        (["x/x == 1", "--no-repair"], 1, "undefined\n  at x = 0\n  x/x divides by zero\n"),
        (["x > 0", "--given", "x >"], 2, "in hypothesis 1, column"),
        (["x > 0", "--given", "x > x"], 2, "contradict"),
        (["x + 1"], 2, "needs a relation"),
        (["(" * 5000 + "x" + ")" * 5000 + " > 0"], 2, "column"),
        (["x > 0", "--timeout", "nan"], 2, "positive number of seconds"),
        (["x > 0", "--givn", "x > 1"], 2, "--given"),
        ([], 2, "either a CLAIM or --batch"),
        (["--batch", "missing.jsonl"], 2, "missing.jsonl"),
        (["9**9**9**9 > 9**9**9**8 + x**2", "--given", "0 < x < 1", "--timeout", "0.5"], 3, "unknown"),
    ],
)
def test_command(arguments, status, words):
    result = run(*arguments)
    assert result.exit_code == status
    assert words in result.output


def test_json_for_one_claim():
    line = json.loads(run("x**2 >= x", "--json", "--given", "x > 0").stdout)
    assert (line["verdict"], line["witness"], line["repair"]["added"]) == ("refuted", {"x": "1/2"}, ["x >= 1"])
    assert json.loads(run("x >", "--json").stdout)["verdict"] == "error"


BATCH = [
    ('{"id": "a", "claim": "n**2 >= n", "integers": ["n"], "note": "ignored"}', "proved"),
    ('{"id": 7, "claim": "x**2 >= x", "given": "x > 0"}', "refuted"),
    ("not JSON", "error"),
    ("[1]", "error"),
    ("[" * 100_000, "error"),
    ('{"id": 1e999, "given": []}', "error"),
    ('{"claim": 5}', "error"),
    ('{"claim": "x > 0", "given": [1]}', "error"),
    ('{"claim": "\\ud800 > 0"}', "error"),
    ('{"claim": "__import__(\'os\').getpid() > 0"}', "error"),
    ('{"id": "a", "claim": "1/x != 0", "given": null}', "undefined"),
]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_bad_line_spoils_only_itself(encoding, newline):
    text = newline.join(["", *[line for line, _ in BATCH]])
    result = run("--batch", "-", "--json", "--jobs", "2", stdin=text.encode(encoding))
    lines = [json.loads(line, parse_constant=pytest.fail) for line in result.stdout.splitlines()]
    assert [line["verdict"] for line in lines] == [verdict for _, verdict in BATCH]
    assert [line["id"] for line in lines[:3]] == ["a", 7, 4]
    assert result.exit_code == 2


def test_a_json_list_is_refused_in_one_message():
    result = run("--batch", "-", stdin=json.dumps([{"claim": "1 < 2"}], indent=2))
    assert (result.exit_code, result.output.count("one object a line")) == (2, 1)


def test_a_batch_for_people(tmp_path):
    path = tmp_path / "claims.jsonl"
    path.write_text('{"id": "\\u001b[2J", "claim": "x > 0"}\n{"claim": "x > 2"}\n')
    lines = run("--batch", str(path), "--given", "x > 1").output.splitlines()
    assert [*lines[:2], lines[-1]] == [r"\x1b[2J (line 1): proved", "line 2: refuted", "1 proved, 1 refuted"]


def test_the_answer_is_true_only_when_proved():
    assert symbound.prove("n**2 >= n", integers="n", timeout=60)
    refuted = symbound.prove("x**2 >= x", timeout=60, repair=False)
    assert not refuted
    assert refuted.witness == {"x": "1/2"}
    with pytest.raises(symbound.InputError, match="contradict"):
        symbound.prove("x > 0", ["x > 1", "x < 1"], timeout=60)


def test_sympy_input_brings_its_assumptions():
    x, k = sympy.Symbol("x", positive=True), sympy.Symbol("k")
    assert symbound.prove(sympy.log(x) <= x - 1, timeout=60)
    assert symbound.prove(x**2 >= x, "x >= 1", timeout=60)
    assert symbound.prove(k**2 >= k, integers=[k], timeout=60)
    for bad in (x > 0, x == 1, sympy.zeta(k) < 2, x > sympy.Symbol("x", integer=True), lambda: 1):
        with pytest.raises(symbound.InputError):
            symbound.prove(bad, timeout=60)


def test_batches_from_python():
    answers = symbound.prove_batch(["1 < 2", {"claim": "x < 2", "given": ["x < 3"]}, 5], timeout=60, jobs=1)
    assert [answer.verdict for answer in answers] == ["proved", "refuted", "error"]


@pytest.mark.parametrize("method", ["thread", "spawn", "fork"])
def test_from_threads_and_other_processes(method):
    assert symbound.prove("1 < 2", timeout=60)  # leaves a worker that a forked child must not share
    with ThreadPoolExecutor(1) if method == "thread" else ProcessPoolExecutor(1, get_context(method)) as pool:
        assert pool.submit(symbound.prove, "x**2 >= 0", timeout=60).result()
    assert symbound.prove("2 < 3", timeout=60)


def test_the_caller_loads_no_mathematics():
    script = "import sys, symbound; assert symbound.prove('x == x', timeout=60); assert 'sympy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_progress_shows_on_a_terminal_only():
    script = (
        "import sys\nfrom symbound.cli.progress import Progress\n"
        "with Progress('proving', 3) as bar:\n"
        "    sys.stderr.isatty() and bar._timer.join()\n"
        "    bar.update(2)\n"
        "    bar.echo('result')\n"
    )
    command, shown = [sys.executable, "-c", script], b""
    assert subprocess.run(command, capture_output=True).stderr == b""
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=terminal, env={**os.environ, "TERM": "xterm"}
    ) as child:
        os.close(terminal)
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        assert child.stdout.read() == b"result\n"
    os.close(screen)
    assert b"proving" in shown
    assert b"2/3" in shown


def test_indicators_of_conditions_can_be_compared():
    assert symbound.prove("indicator(x >= 1) == indicator(x >= 2)").verdict == "refuted"
