"""The kinds of value that requests and replies are made of."""

from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from django.contrib.auth.models import User
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
)

from market.api.errors import CODES
from market.core.currency import CURRENCY
from market.core.database import MAX_ID
from market.core.money import parse_amount
from market.core.text import one_line, paragraphs
from market.listings.models import Listing
from market.trade.models import MAX_NOTE

_MONEY = {
    "type": "string",
    "pattern": rf"^[0-9]{{1,9}}(\.[0-9]{{1,{max(CURRENCY.decimals, 2)}}})?$",
    "examples": [str(CURRENCY.rounded(Decimal("12.5")))],
}


def _amount(value: object) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError('It must be an amount such as "12.50".')
    return parse_amount(str(value))


def _cleaned(clean: Callable[[str], str]) -> BeforeValidator:
    return BeforeValidator(lambda value: clean(value) if isinstance(value, str) else value)


ONE_LINE, PARAGRAPHS = _cleaned(one_line), _cleaned(paragraphs)

Id = Annotated[int, Field(ge=1, le=MAX_ID), WithJsonSchema({"type": "integer", "minimum": 1})]
Amount = Annotated[Decimal, PlainValidator(_amount), WithJsonSchema(_MONEY)]
Note = Annotated[str, Field(max_length=MAX_NOTE), PARAGRAPHS]

Money = Annotated[Decimal, PlainSerializer(CURRENCY.written), WithJsonSchema(_MONEY)]
Link = Annotated[str, WithJsonSchema({"type": "string", "format": "uri-reference"})]
Written = Annotated[str, WithJsonSchema({"type": "string", "x-untrusted": True})]
"""Text that a user wrote. The MCP server hands it to an agent marked as such."""
Caution = Annotated[
    str | None,
    Field(description="Show it with the other side’s words, which have a sign of a scam."),
]

# The choices come from the models, which a type checker cannot follow.
if TYPE_CHECKING:
    Code = str
    Condition = str
    ListingStatus = str
else:
    Code = Literal[*CODES.values()]
    Condition = Literal[*Listing.Condition.values]
    ListingStatus = Literal[*Listing.Status.values]


def about(description: str, **limits: Any) -> Any:
    return Field(description=description, **limits)


class Body(BaseModel):
    # A misspelt field must not be taken for one that was left out.
    model_config = ConfigDict(extra="forbid")


class Error(BaseModel):
    error: str = about("A sentence that names the cause.")
    code: Code
    parameter: str | None = about("The parameter or field at fault, if one is.")


class Person(BaseModel):
    id: int
    name: Written

    @classmethod
    def of(cls, user: User) -> Self:
        return cls(id=user.pk, name=user.username)


class Item(BaseModel):
    """The listing that something is about."""

    id: int
    title: Written
