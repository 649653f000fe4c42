"""The tiers' words for what went wrong, put in the operator's. An unknown word stands alone."""

from chat.monitor.counts import Name

_MEANINGS = {
    Name.PASSED: {
        "parked": "Left alone after a limit or repeated failures.",
        "busy": "The queue was too long to start in time.",
        "timeout": "No answer in time.",
        "loading": "The model was still loading.",
        "error": "The log has the details.",
    },
    Name.MISSES: {},
}


def explain(name: Name, cause: str) -> str:
    return _MEANINGS[name].get(cause, "")
