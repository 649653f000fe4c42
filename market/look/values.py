"""What a look holds, its limits, and its stored form."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from market.content.models import SiteSettings
from market.core.errors import Refused

Mode = Literal["dark", "light"]

MODES = ("dark", "light")
SECTIONS = ("banner", "categories", "photos", "footer")
TEXT_SCALES = {-2: 80, -1: 90, 0: 100, 1: 112, 2: 125, 3: 140, 4: 160}
"""Percent of the browser's font size at each step."""
MAX_GRADIENT_COLOURS = 7


class LookError(Refused):
    """A change was refused. The message is a sentence for the visitor."""


@dataclass(frozen=True)
class SiteColours:
    """The operator's, which lie beneath a visitor's look. An empty one is the standard one."""

    accent: str = ""
    banner: str = ""
    page: str = ""

    @classmethod
    def of(cls, site: SiteSettings) -> "SiteColours":
        return cls(site.accent_colour, site.banner_colour, site.page_colour)


STANDARD_COLOURS = SiteColours()


@dataclass(frozen=True)
class Look:
    """Colours are CSS names or `#rrggbb`."""

    mode: Mode | None = None
    background: str | None = None
    gradient: tuple[str, ...] = ()
    accent: str | None = None
    text_size: int = 0
    texts: dict[str, str] = field(default_factory=dict)
    hidden: frozenset[str] = frozenset()

    @property
    def page_colours(self) -> tuple[str, ...]:
        return (self.background,) if self.background else self.gradient

    def to_json(self) -> dict[str, Any]:
        """Only what differs from the default look."""
        fields = {
            "mode": self.mode,
            "background": self.background,
            "gradient": list(self.gradient),
            "accent": self.accent,
            "text_size": self.text_size,
            "texts": dict(self.texts),
            "hidden": sorted(self.hidden),
        }
        return {name: value for name, value in fields.items() if value}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Look":
        return cls(
            mode=stored.get("mode"),
            background=stored.get("background"),
            gradient=tuple(stored.get("gradient", ())),
            accent=stored.get("accent"),
            text_size=stored.get("text_size", 0),
            texts=dict(stored.get("texts", {})),
            hidden=frozenset(stored.get("hidden", ())),
        )
