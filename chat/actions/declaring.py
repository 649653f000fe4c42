"""What an action's declaration is made of."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer
from pydantic.json_schema import SkipJsonSchema

from market.core.amounts import MAX_AMOUNT
from market.core.currency import CURRENCY

Money = Annotated[
    Decimal,
    Field(ge=0, le=MAX_AMOUNT, allow_inf_nan=False),
    PlainSerializer(CURRENCY.written, return_type=str, when_used="json"),
]
Condition = Literal["new", "like_new", "good", "fair", "for_parts"]
Values = Mapping[str, Any]
T = TypeVar("T")
ByCode = Annotated[T, SkipJsonSchema()]
"""A field that no hosted model is shown, or may fill in."""

_POSITIONS = ("first", "second", "third", "fourth", "fifth", "last")
POINTERS = ("it", "them", *_POSITIONS, "cheaper", "dearer")


@dataclass(frozen=True)
class Part:
    """A command's head or one of its roles: what may be written there, and the field it fills."""

    field: str = ""
    takes: Literal["", "span", "phrase", "listing", "words", "amount"] = ""
    """A span is copied from the message. A phrase is a span that is kept to the character, and a
    listing a span or an L-ref. Words are the model's own. An amount is a sum in the message."""
    choices: Mapping[str, Values] = dataclasses.field(default_factory=dict)
    """Words that may be written instead, each with the fields that it sets."""
    sets: Values = dataclasses.field(default_factory=dict)
    convert: Callable[[Any], Any] | None = None
    otherwise: str = ""
    """The field that gets the text when `convert` makes nothing of it."""
    may_be_free: bool = True

    @property
    def is_bare(self) -> bool:
        return not (self.takes or self.choices)

    @property
    def is_copied(self) -> bool:
        return self.takes in ("span", "phrase", "listing")


@dataclass(frozen=True)
class Verb:
    """A command of the local model: `name head | role value | role value`."""

    name: str
    head: Part | None = None
    fewest: int = 1
    most: int = 1
    """How many heads it takes. One that takes several has no roles."""
    roles: Mapping[str, Part] = dataclasses.field(default_factory=dict)
    sets: Values = dataclasses.field(default_factory=dict)
    whole: str = ""
    """A role that the model leaves out when its span is the whole message, to save the time."""

    @property
    def is_divided(self) -> bool:
        return bool(self.roles) or self.most > 1


def naming(name: str, words: Iterable[str]) -> dict[str, Values]:
    """Choices that each put themselves in one field."""
    return {word.replace("_", " "): {name: word} for word in words}


LISTING = Part("refs", "listing", naming("refs", POINTERS))
CONDITION = Part(choices=naming("condition", get_args(Condition)))


class BaseAction(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    label: ClassVar[str]
    """The text of a button that carries it out, which may name its fields: "Open my {page}"."""
    rule: ClassVar[str]
    """What the hosted model is told. It may fill in every field that is not `ByCode`."""
    usage: ClassVar[str]
    """Its line in `LOCAL_PROMPT`."""
    verbs: ClassVar[tuple[Verb, ...]]
    private: ClassVar[frozenset[str]] = frozenset()
    """The fields that the API leaves out."""
    harmless: ClassVar[bool] = False
    """It only shows something, so a wrong guess costs a visitor less than a question would."""

    url: ByCode[str | None] = None
    foreign: ByCode[str | None] = None
    """A sum that was named in another currency, as typed. It fills no other field."""

    @classmethod
    def holds_several(cls, name: str) -> bool:
        annotation = cls.model_fields[name].annotation
        return tuple in map(get_origin, (annotation, *get_args(annotation)))

    def public(self) -> dict[str, Any]:
        """The action as the API reports it."""
        return self.model_dump(mode="json", exclude={"foreign", "refs", *self.private})

    def describe(self) -> str:
        said = {k: " and ".join(map(str, v)) if isinstance(v, tuple) else v or "" for k, v in self}
        return " ".join(self.label.format_map(said).split()).removesuffix(" for")


class ListingAction(BaseAction):
    refs: tuple[str, ...] = ()
    """An L-ref, a position such as "second", or the visitor's own words."""
    listings: ByCode[tuple[int, ...]] = ()
    """What acting found them to mean."""
