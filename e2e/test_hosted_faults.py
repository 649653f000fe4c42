"""The faults of a hosted service, played from outside to a real site with its local model."""

import sqlite3
from contextlib import closing

from chat.hosted.mock import MockHosted
from chat.hosted.wire import Endpoint
from e2e.site import Site
from parley.data_dir import DATABASE

KEY = "sk-or-v1-5ecre75ecre75ecre75ecre7"
MENDED = {
    "no-tools", "no-response-format", "mandatory-reasoning", "bracketed-listing",
    "openai-max-tokens", "openai-temperature", "openai-strict-schema", "gemma-system-message",
}  # fmt: skip
ENDLESS_ALIKE = {"hang", "drip-error", "drip-headers", "stream-keep-alive"}
"""Each would cost the whole hosted deadline here. "drip" stands for them."""


def test_each_kind_of_fault_ends_in_the_right_answer():
    with MockHosted() as mock:
        env = {
            "PARLEY_HOSTED_URL": mock.url,
            "PARLEY_HOSTED_KEY": KEY,
            "PARLEY_CHAT_TIMEOUT": "55",
            "PARLEY_LOCAL_LISTINGS": "5",
            "PARLEY_CHAT_RATE": "0",
        }
        suite = Endpoint(mock.url, "any")
        with Site(env) as site:
            site.wait_until_warm()
            for fault in sorted(
                {*suite.get(f"{mock.control_url}/faults", 60).body} - ENDLESS_ALIKE
            ):
                calls = suite.post(mock.control_url, {"fault": fault}, 60).body["calls"]
                answer = site.say("have you got a camping tent for under 100?")
                assert suite.get(mock.control_url, 60).body["calls"] > calls, fault
                assert answer["tier"] == ("hosted" if fault in MENDED else "local"), fault
                assert answer["cards"][0]["title"] == "Two-person camping tent", fault
                assert KEY not in f"{answer} {site.status()}"
                resume(site)
            site.wait_until(lambda: not mock.stalled, "endless replies to be hung up on")
            assert KEY not in site.log()
            stored = list(site.data_dir.glob(f"{DATABASE}*"))
            assert stored and not any(KEY.encode() in path.read_bytes() for path in stored)


def resume(site):
    """As `hosted_status --resume` does, without starting a process for each fault."""
    with closing(sqlite3.connect(site.data_dir / DATABASE, timeout=60)) as store, store:
        store.execute("DELETE FROM hosted_servicestate")
