"""The end of a run: each suite's count and time, the chat's speed, and what could not run."""

import statistics
from collections import Counter, defaultdict
from pathlib import PurePosixPath

from e2e.support.client import Page

OUTCOMES = ("passed", "failed", "skipped")


def write_summary(terminal):
    suites = defaultdict(list)
    for reports in terminal.stats.values():
        for report in reports:
            if hasattr(report, "when") and hasattr(report, "duration"):
                top, *rest = PurePosixPath(report.location[0]).parts
                if top == "e2e":
                    suites[rest[0]].append(report)
    if not suites:
        return
    terminal.section("staging suites")
    terminal.line(f"{'suite':<10}" + "".join(f"{name:>9}" for name in (*OUTCOMES, "seconds")))
    for name, reports in sorted(suites.items()):
        counts = Counter(_outcomes(reports))
        row = (*(counts[each] for each in OUTCOMES), round(sum(r.duration for r in reports)))
        terminal.line(f"{name:<10}" + "".join(f"{number:>9}" for number in row))
    if speed := _speed(suites.get("language", [])):
        terminal.line(speed)
    everything = [report for reports in suites.values() for report in reports]
    reasons = Counter(report.longrepr[2] for report in everything if report.skipped)
    for reason, count in reasons.items():
        terminal.line(f"{count} not run: {reason.removeprefix('Skipped: ')}", yellow=True)
    if any(report.failed for report in everything):
        terminal.line(f"Screenshots and traces are in {terminal.config.getoption('--output')}/.")


def _outcomes(reports):
    """One for each check, whichever of its set-up, call and teardown went wrong."""
    phases = defaultdict(set)
    for report in reports:
        phases[report.nodeid].add(report.outcome)
    for seen in phases.values():
        yield next(each for each in ("failed", "skipped", "passed") if each in seen)


def _speed(reports):
    calls = (report for report in reports if report.when == "call")
    replies = [value for call in calls for name, value in call.user_properties if name == "reply"]
    if not replies:
        return ""
    seconds = [reply["seconds"] for reply in replies]
    tiers = ", ".join(f"{n} {tier}" for tier, n in Counter(r["tier"] for r in replies).items())
    median = statistics.median(seconds)
    return f"language: median {median:.2f} s, maximum {max(seconds):.2f} s; replies: {tiers}"


def write_journal(responses, path):
    """The trace of a check without a browser. What was sent is left out: it holds passwords."""
    with path.open("w", encoding="utf-8") as file:
        for response in responses:
            for hop in (*response.history, response):
                print(f"{hop.request.method} {hop.url} -> {hop.status_code}", file=file)
            kind = response.headers.get("Content-Type", "")
            if "json" in kind:
                print(response.text[:5000], file=file)
            elif "html" in kind:
                print(Page(response).text[:5000], file=file)
            print(file=file)
