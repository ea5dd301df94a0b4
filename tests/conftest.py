"""The longest tests go first. With SYMBOUND_NO_SKIP set, as in CI, a test that would be skipped fails."""

import os

import pytest


@pytest.fixture(autouse=True, scope="session")
def _cache_of_the_session(tmp_path_factory):
    """For fixtures that outlast a test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SYMBOUND_NO_CACHE", raising=False)
        patch.setenv("SYMBOUND_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """No test reads the user's cache, or another test's."""
    monkeypatch.setenv("SYMBOUND_CACHE_DIR", str(folder := tmp_path_factory.mktemp("cache")))
    return folder


def pytest_collection_modifyitems(items):
    """At the end of a parallel run, the manual's examples would keep one core busy while the others wait."""
    items.sort(key=lambda item: item.path.name != "test_docs.py")


def _refuse_skip(report):
    if report.skipped and os.environ.get("SYMBOUND_NO_SKIP") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"SYMBOUND_NO_SKIP is set, so this may not be skipped. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _refuse_skip((yield))
