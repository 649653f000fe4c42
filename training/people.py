"""People's own messages, from a folder that is not part of Parley. See docs/training.md.

Each file holds one kind of message, so its label follows from the file and not from reading it.
"""

import re
from pathlib import Path

from training.rows import Row

_ABOUT_A_FIELD = re.compile(
    r"(?i)ship|deliver|price|cost|how much|stock|availab|condition|seller|where|\b(?:new|used)\b"
)
_HAS_CLAUSES = re.compile(r"[,.;:!?-] |(?: \S+){14}")
"""Only part of it may be the question."""
_POINTS = re.compile(r"(?i)\b(?:it|this)\b")
_LABELS = {"greeting": "answer help", "what_can_i_ask_you": "answer help", "yes": "yes"}
_NOT_OFF_TOPIC = {
    "order", "order_status", "shopping_list", "shopping_list_update", "report_fraud",
    "reset_settings", "cancel", "oos",
}  # fmt: skip
_ABOUT_CARS = re.compile(r"gas|mpg|oil|tire|maintenance|jump|insurance")


def read_people(folder: Path) -> list[Row]:
    def lines(name: str) -> list[str]:
        return (folder / name).read_text(encoding="utf-8").splitlines()

    rows = [
        # Only the verb is known, so the loss stops there.
        Row(("", "", "", "", "listing", "search"), None, line, "search", "people/shopping", False)
        for line in lines("shopping_requests.txt")
    ]
    for line in lines("product_questions.txt"):
        subjects = ("listing",) * 6 + ("search",) * bool(_POINTS.search(line))
        whole = not (_ABOUT_A_FIELD.search(line) or _HAS_CLAUSES.search(line))
        rows.append(Row(subjects, None, line, "check it", "people/questions", whole))
    for line, intent in (line.split("\t") for line in lines("assistant_requests.tsv")):
        if intent not in _NOT_OFF_TOPIC:
            subjects = ("",) if _ABOUT_CARS.search(intent) else ("", "", "", "", "search", "look")
            rows.append(Row(subjects, None, line, _LABELS.get(intent, "none"), "people/assistant"))
    return [row for row in rows if len(row.message) <= 500]
