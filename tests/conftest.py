"""With SYMBOUND_NO_SKIP set, as in CI, a test that would be skipped fails."""

import os

import pytest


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
