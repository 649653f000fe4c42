"""The tiers' words for what went wrong, put in the operator's. An unknown word stands alone."""

from chat.monitor.counts import Name

_MEANINGS = {
    Name.PASSED: {
        "parked": "Left alone after a limit or repeated failures.",
        "budget": "The day's PARLEY_HOSTED_BUDGET was spent.",
        "share": "The visitor's PARLEY_HOSTED_SHARE was spent.",
        "quota": "The service's quota ran out.",
        "limit": "The service asked for fewer calls a minute.",
        "account": "The service refused the key, or wants payment.",
        "model": "The service cannot use the model that is named.",
        "refused": "The service declined that one message.",
        "invalid": "The model's reply could not be used.",
        "busy": "The queue was too long to start in time.",
        "timeout": "No answer in time.",
        "loading": "The model was still loading.",
        "down": "The model process had stopped.",
        "length": "The message had more tokens than the model is given.",
        "left": "The visitor left before the answer.",
        "error": "The log has the details.",
    },
    Name.MISSES: {"evicted": "The model server had lost it, to a restart or to other work."},
}


def explain(name: Name, cause: str) -> str:
    return _MEANINGS[name].get(cause, "")
