"""What a staging suite may change on a running mock. Imports no Django."""

import difflib
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from chat.hosted.mock.faults import FAULTS

DAY = 24 * 60 * 60
MAX_REPLIES = 100


class Change(BaseModel):
    """The body of `POST /mock`. What it leaves out stays as it is."""

    model_config = ConfigDict(extra="forbid", strict=True)

    fault: str | None = None
    times: int | None = Field(None, ge=1)
    model: str | None = Field(None, min_length=1, max_length=200)
    seconds: float | None = Field(None, gt=0, le=DAY)
    quota: int | None = Field(None, ge=0)
    used: int = Field(0, ge=0)
    reset_in: float | None = Field(None, ge=0, le=DAY)
    replies: list[str | dict[str, Any]] = Field([], max_length=MAX_REPLIES)
    """What the model writes in its next calls. An object is written as JSON."""

    @field_validator("fault")
    @classmethod
    def _known(cls, name: str | None) -> str | None:
        if name is not None:
            check_fault(name)
        return name


def check_fault(name: str) -> None:
    if name not in FAULTS:
        near = difflib.get_close_matches(name[:100], FAULTS, n=1)
        hint = f" Did you mean {near[0]!r}?" if near else ""
        raise ValueError(f"There is no fault named {name[:100]!r}.{hint}")


def read_change(body: bytes) -> Change:
    """Raises ValueError with a sentence for the sender."""
    try:
        change = Change.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        where = f'"{first["loc"][0]}"' if first["loc"] else "The body"
        raise ValueError(f"{where}: {first['msg'].removeprefix('Value error, ')}") from None
    given = change.model_fields_set
    if given & {"times", "model", "seconds"} and "fault" not in given:
        raise ValueError('"times", "model" and "seconds" describe a "fault", and none is given.')
    return change
