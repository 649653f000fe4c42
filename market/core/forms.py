"""Form fields that clean what people type."""

import re
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict

from market.core.money import parse_amount, plain_amount
from market.core.text import one_line, paragraphs


def ids_in(data: QueryDict, name: str) -> list[int]:
    """The ids sent under this name, each once. Whatever is not an id is passed over."""
    ids = (int(pk) for pk in data.getlist(name) if re.fullmatch("[0-9]{1,18}", pk))
    return list(dict.fromkeys(ids))


class LineField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")


class ParagraphsField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 4, "dir": "auto"})

    def to_python(self, value: Any) -> str:
        return paragraphs(super().to_python(value) or "")


class MoneyField(forms.Field):
    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off"})

    def to_python(self, value: Any) -> Decimal | None:
        if not str(value or "").strip():
            return None
        try:
            return parse_amount(value)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def prepare_value(self, value: Any) -> Any:
        return plain_amount(value) if isinstance(value, Decimal) else value
