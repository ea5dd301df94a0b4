import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import worker_tasks

from symbound.run.workers import Task, run, run_all
from symbound.support.errors import InputError


def test_outcomes_come_in_order():
    tasks = [Task(time.sleep, (0.3,), 60), Task("math:factorial", (5,), 60), Task(print, ("noise",), 60)]
    assert [(o.value, o.failure) for o in run_all(tasks, 2)] == [(None, ""), (120, ""), (None, "")]


def test_a_task_that_will_not_stop_is_killed_and_the_rest_go_on():
    hung, after = run_all([Task(worker_tasks.send_then_hang, (), 60), Task(abs, (-2,), 60)])
    assert (hung.timed_out, hung.partial, after.value) == (True, ("first",), 2)


def test_a_limit_comes_back_after_work_that_is_charged_to_nobody():
    assert run(Task(worker_tasks.dawdle_after_a_lemma, (), 0.5)).timed_out


def test_a_task_may_renew_its_limit():
    assert run(Task(worker_tasks.outlast_the_first_limit, (), 2)).value == "done"


@pytest.mark.parametrize(
    ("function", "arguments", "words", "verdict"),
    [
        ("os:_exit", (3,), "died with status 3", "error"),
        (int, ("x",), "ValueError", "error"),
        (bytearray, (1 << 30,), "memory limit of 0.3 GB", "unknown"),
        (bytearray, (1 << 60,), "memory limit", "unknown"),
        (exec, ("def f(): f()\nf()", {}), "nesting", "unknown"),
    ],
)
def test_failures_are_put_in_words(monkeypatch, function, arguments, words, verdict):
    monkeypatch.setenv("SYMBOUND_MEMORY_GB", "0.3")
    outcome = run(Task(function, arguments, 60))
    assert words in outcome.failure
    assert (outcome.verdict, outcome.timed_out) == (verdict, False)


def test_bad_input_reaches_the_caller():
    with pytest.raises(InputError, match="line 3"):
        run(Task(worker_tasks.refuse, (), 60))


def test_workers_are_reused_unless_fresh_and_follow_the_folder(tmp_path, monkeypatch):
    task = Task(os.getpid, (), 60)
    assert run(task).value == run(task).value != run(task, fresh=True).value
    monkeypatch.chdir(tmp_path)
    assert Path(run(Task(os.getcwd, (), 60)).value) == tmp_path.resolve()


def test_a_long_run_changes_workers():
    assert 1 < len({outcome.value for outcome in run_all([Task(os.getpid, (), 60)] * 600)}) < 5


def test_threads_do_not_mix_their_results():
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(lambda k: run(Task(abs, (-k,), 60)).value, range(30))) == list(range(30))


def test_a_thread_may_outlive_the_main_one():
    script = (
        "import threading\n"
        "def late():\n"
        "    threading.main_thread().join()\n"
        "    from symbound.run.workers import Task, run\n"
        "    print(run(Task(abs, (-7,), 60)).value)\n"
        "threading.Thread(target=late).start()\n"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "7\n"


def is_running(pid):
    try:
        return not Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return False


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_a_script_with_no_main_guard(tmp_path, stop):
    script = tmp_path / "script.py"
    script.write_text(
        "import os, signal, time\n"
        "from symbound.run.workers import Task, run_all\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "for outcome in run_all([Task(os.getpid, (), 600), Task(time.sleep, (600,), 600)]):\n"
        "    print(outcome.value, flush=True)\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        worker = int(parent.stdout.readline())
        assert is_running(worker)
        parent.send_signal(stop)
        parent.wait(60)
    deadline = time.monotonic() + 60
    while is_running(worker) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running(worker)
