"""What `./run test` does without arguments: every test, with no core idle and no model starved."""

import subprocess
import sys
import time

NEEDS_NO_MORE = "not (postgresql or llama_server or package)"
PARTS = {
    "together": ["tests", "-n", "auto", "-m", f"not alone and {NEEDS_NO_MORE}"],
    # llama.cpp's threads spin while they wait for each other, so a shared core stalls them all.
    "alone": ["tests", "-m", f"alone and {NEEDS_NO_MORE}"],
    "staging": ["e2e"],
}


def main() -> int:
    report, failed = [], False
    for name, arguments in PARTS.items():
        began = time.monotonic()
        # Each run empties its folder of screenshots and traces.
        output = f"--output=test-results/{name}"
        status = subprocess.call([sys.executable, "-m", "pytest", output, *arguments])
        failed |= status != 0
        report.append(f"{time.monotonic() - began:5.0f} s  {name}{': FAILED' if status else ''}")
    print("", *report, sep="\n")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
