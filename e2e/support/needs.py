"""What a check does when the site lacks a model, or a mock that can be driven."""

import os

import pytest

REQUIREMENTS = ("REQUIRE_LLM", "REQUIRE_MOCK")


def is_required(name):
    return os.environ.get(name, "").strip().lower() not in ("", "0", "false", "no", "off")


def cannot_run(reason, *, requirement):
    __tracebackhide__ = True
    if is_required(requirement):
        pytest.fail(f"{reason} {requirement} is set.", pytrace=False)
    pytest.skip(reason)


def need_model(tier, *, keyword_will_do=False):
    """Every reply passes through here, so that REQUIRE_LLM misses none."""
    __tracebackhide__ = True
    if tier == "keyword" and (is_required("REQUIRE_LLM") or not keyword_will_do):
        cannot_run("Keyword search answered, not a model.", requirement="REQUIRE_LLM")
