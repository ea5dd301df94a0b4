"""The cache saves work and changes no verdict."""

import os
import pickle
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import symbound
from symbound.derive.loading import Loader
from symbound.derive.steps import Steps
from symbound.notes import findings
from symbound.proofs import stored
from symbound.prover import script
from symbound.run.cache import Cache, Keys, using
from symbound.support.verdict import Verdict

NOTES = r"""Let $x \in (0,1)$ and $t > 0$. Then
\[ x^2 \le x \]
and
\[ (x+1)^2 = x^2 + 3x + 1. \]
One can show that
\[ f(t) \le t^2 + K. \]
Therefore
\[ 2 f(t) \le 2t^2 + 2K. \]
"""
DERIVATION = """from symbound import cite, real, theorem

x = real("x")
FACTOR = 2
book = cite("book", x**4 + 1 >= x, reference="a book")


@theorem(x**2 + 1 >= x, given=x >= 0)
def first(step):
    step.ge(FACTOR * x)
    step.ge(x)


@theorem(x**4 + x**2 + 2 >= 2 * x, given=x >= 0)
def second(step):
    step.by(first, book)
"""


@pytest.fixture
def judged(monkeypatch):
    """The number of steps that each run gave to a worker."""
    counts, run_all = [], findings.run_all
    monkeypatch.setattr(
        findings, "run_all", lambda tasks, *a, **k: counts.append(len(tasks)) or run_all(tasks, *a, **k)
    )
    return counts


def test_moved_steps_are_not_judged_again_and_have_their_new_lines(write, judged):
    write({"a.tex": NOTES, "b.tex": "A paragraph, in which $q > 3$.\n\n" + NOTES.replace("and\n", "\n\nand\n")})
    symbound.check("a.tex", jobs=1)
    [warm], [cold] = symbound.check("b.tex", jobs=1), symbound.check("b.tex", jobs=1, cache=False)
    assert judged == [4, 0, 4]
    assert warm == cold
    assert [step.verdict for step in warm.steps] == ["proved", "refuted", "unknown", "proved"]
    assert warm.steps[1].suggestion.line == 8 and warm.steps[3].rests_on == (10,)
    assert "x < 1 (line 3)" in warm.steps[0].assumed


def test_an_edit_reaches_the_steps_that_it_bears_on_and_no_others(write, judged):
    write({"a.tex": NOTES, "b.tex": NOTES.replace("3x", "2x"), "c.tex": NOTES.replace("(0,1)", "(1,2)")})
    verdicts = [[step.verdict for step in report.steps[:2]] for report in symbound.check("a.tex", "b.tex", "c.tex")]
    assert verdicts == [["proved", "refuted"], ["proved", "proved"], ["refuted", "refuted"]]
    assert judged == [4, 1, 2]


def test_no_cache_writes_nothing_and_neither_does_a_run_out_of_time(write, run, cache_folder, judged):
    write({"a.tex": "Let $x > 0$. Then \\[ \\ln(1 + x) \\ge x - x^2/2. \\]"})
    assert run("check", "a.tex", "--no-cache").returncode == 0
    assert not list(cache_folder.iterdir())
    for _ in range(2):
        symbound.check("a.tex", timeout=1e-6)
    assert judged == [1, 1]
    assert os.listdir() == ["a.tex"]


@pytest.fixture
def theorems(write, monkeypatch):
    """Checks a text in this process, and gives its reports and the number of goals that were searched for."""
    goals, decide = [], Steps._decide
    monkeypatch.setattr(Steps, "_decide", lambda *args: goals.append(1) or decide(*args))

    def check(text, **options):
        write({"own.py": text})
        goals.clear()
        reports = symbound.check(*Loader().load(Path("own.py"))[1:], **options)
        return [replace(report, seconds=0) for report in reports], len(goals)

    return check


def test_a_theorem_is_replayed_at_its_new_lines_with_its_citations(theorems):
    theorems(DERIVATION)
    (warm, searches), (cold, _) = theorems("\n\n" + DERIVATION), theorems("\n\n" + DERIVATION, cache=False)
    assert warm == cold and searches == 1  # that the citation is defined
    assert [report.verdict for report in warm] == ["proved", "cited"]
    assert warm[1].cites[0].reference == "a book"


def test_a_replayed_proof_can_be_written_and_verified(theorems):
    theorems(DERIVATION)
    assert theorems(DERIVATION, proofs="proofs")[1] == 1
    assert [each.verdict for each in symbound.verify("proofs")] == ["proved", "cited"]


def test_a_wrong_step_is_found_although_the_statement_has_a_recorded_proof(theorems):
    theorems(DERIVATION)
    reports, _ = theorems(DERIVATION.replace("FACTOR = 2", "FACTOR = 3"))
    assert [report.verdict for report in reports] == ["refuted", "unknown"]


def test_a_stored_proof_of_something_else_is_not_believed(theorems, monkeypatch):
    kept = []
    monkeypatch.setattr(Cache, "put", lambda self, key, value: kept.append(value))
    theorems(DERIVATION)
    forged = next(entry for entry in kept if isinstance(entry, tuple))
    monkeypatch.setattr("symbound.derive.recall._script", lambda asked: (forged[0], []))
    monkeypatch.setattr(Cache, "get", lambda self, key: forged)
    assert theorems(DERIVATION.partition("@theorem(x**4")[0])[1] == 0
    reports, _ = theorems(DERIVATION.replace("x >= 0)", "x >= -1)"))
    assert reports[0].verdict == "refuted"


def test_an_edit_of_symbound_itself_empties_the_cache(tmp_path):
    shutil.copytree(Path(symbound.__file__).parent, tmp_path / "symbound", ignore=shutil.ignore_patterns("__pycache__"))
    code = "from symbound.run.cache import Cache; c = Cache.usual(); print(c.get(b'k')); c.put(b'k', 1)"
    outputs = []
    for addition in ("", "", "# edited\n"):
        with open(tmp_path / "symbound/notes/verdict/policy.py", "a") as file:
            file.write(addition)
        outputs.append(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True))
    assert outputs == ["None\n", "1\n", "None\n"]


def test_damage_gives_a_miss_and_never_another_value(cache_folder):
    store, random = Cache(cache_folder), Random(1)
    values = {bytes([k]): random.randbytes(300) for k in range(30)}
    for key, value in values.items():
        store.put(key, value)
    [file] = cache_folder.iterdir()
    whole, misses = file.read_bytes(), 0
    for trial in range(150):
        data = bytearray(whole[: random.randrange(len(whole)) if trial % 10 == 0 else None])
        for _ in range(20):
            data[random.randrange(min(len(data), random.choice([100, 4096, len(data)])))] = random.randrange(256)
        file.write_bytes(data)
        found = store.get_all(values)
        assert found.items() <= values.items()
        misses += len(values) - len(found)
        for _ in range(2):
            store.put(b"new", trial)
        assert store.get(b"new") == trial
    assert misses


def test_a_kill_in_the_middle_of_a_write_loses_that_write_alone(cache_folder):
    store = Cache(cache_folder)
    store.put(b"old", 1)
    [file] = cache_folder.iterdir()
    code = (
        "import os, sqlite3, sys; d = sqlite3.connect(sys.argv[1]); d.execute('DELETE FROM entries');"
        "d.execute('INSERT INTO entries VALUES (1, 2, randomblob(9000000))'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code, file], check=False).returncode == 9
    assert len(list(cache_folder.iterdir())) == 2  # its journal
    assert store.get(b"old") == 1


def test_writers_at_once_and_the_bound_on_size(cache_folder):
    store = Cache(cache_folder, most_bytes=200_000)
    values = {str(k).encode(): Random(k).randbytes(5000) for k in range(200)}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(store.put, values, values.values()))
    store.put(b"last", 1)
    found = store.get_all(values)
    assert 10 < len(found) < 40 and found.items() <= values.items() and store.get(b"last") == 1
    assert sum(file.stat().st_size for file in cache_folder.iterdir()) < 230_000


def test_a_cache_that_is_locked_or_cannot_be_made_is_done_without(cache_folder, monkeypatch):
    monkeypatch.setattr("symbound.run.cache._PATIENCE", 0)
    store = Cache(cache_folder)
    store.put(b"k", 1)
    [file] = cache_folder.iterdir()
    other = sqlite3.connect(file)
    other.execute("BEGIN EXCLUSIVE")
    for unusable in (store, Cache(file / "below")):
        unusable.put(b"k", 2)
        assert unusable.get(b"k") is None
    other.close()
    assert store.get(b"k") == 1


def test_an_entry_runs_no_code(cache_folder):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(cache_folder / "ran"),)

    assert b"mkdir" in pickle.dumps(Planted())
    Cache(cache_folder).put(b"k", Planted())
    assert Cache(cache_folder).get(b"k") is None
    assert not (cache_folder / "ran").exists()


def test_keys_tell_apart_what_only_looks_alike():
    x, n = symbound.real("x"), symbound.integer("x")
    values = [x, n, "x", x + 1, 1 + x, ("a", "b"), ("a,b",), "('a','b')", 1, 1.0, symbound.vector("x")]
    assert len({Keys().of(value) for value in values}) == len(values)


def test_a_lemma_is_replayed_and_a_proof_of_another_is_not_believed(cache_folder, monkeypatch):
    one, other = [each for each in vars(symbound.lemmas).values() if getattr(each, "stated", None) is not None][:2]
    prove, searches, finish = script._proved.__wrapped__, [], script.Proof.finish
    with using(Cache(cache_folder)):
        first, second = prove(one), prove(other)
        monkeypatch.setattr(script.Proof, "finish", lambda self: searches.append(1) or finish(self))
        again = prove(one)
        assert (again.conclusion, again.uses, searches) == (first.conclusion, first.uses, [])
        monkeypatch.setattr(Cache, "get", lambda self, key: stored.written(first))
        assert prove(other).conclusion is second.conclusion and searches


def test_a_verdict_comes_back_where_python_pickles_it_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(Verdict, "__reduce_ex__", lambda self, protocol: (getattr, (Verdict, self.name)))
    Cache(tmp_path).put(b"key", Verdict.PROVED)
    assert Cache(tmp_path).get(b"key") is Verdict.PROVED
