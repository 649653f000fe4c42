"""Ages: whom a query is for, and whom a listing says that it suits."""

import re

NUMBERS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
)  # fmt: skip
_NUMBER = "|".join(("[0-9]{1,2}", *NUMBERS))
WANTED = re.compile(
    rf"\b(?:({_NUMBER}) ?(?:(?:years?|yrs?) olds?|yo|y o)|(?:aged?|who is|turning) ({_NUMBER}))\b"
)
SUITED = re.compile(r"\bages?:? ([0-9]{1,2})\b(?: ?(?:to|-|–) ?([0-9]{1,2}))?", re.IGNORECASE)


def take_age(words: list[str]) -> tuple[list[str], int | None]:
    """The words without their "7 year old", and the 7."""
    text = " ".join(words)
    if not (match := WANTED.search(text)):
        return words, None
    number = match[1] or match[2]
    return WANTED.sub("", text).split(), int(number) if number.isdigit() else NUMBERS.index(number)


def rules_out(text: str, age: int) -> bool:
    """Whether the text states ages, as in "ages 4 and up", that leave this one out."""
    match = SUITED.search(text)
    return match is not None and not int(match[1]) <= age <= int(match[2] or age)
