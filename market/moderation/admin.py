"""The operator's form for the lists that hold a listing."""

from typing import Any

from django import forms
from django.contrib import admin

from market.core.admin import SingleRowAdmin
from market.core.errors import Refused
from market.core.forms import ParagraphsField
from market.moderation.models import MAX_LIST_LENGTH, ScreeningLists
from market.moderation.queries import screening_lists, shipped_lists
from market.safety.phrases import entries_in


def _check_lines(lines: str) -> None:
    try:
        entries_in(lines)
    except Refused as refusal:
        raise forms.ValidationError(str(refusal)) from None


def _list(rows: int, help_text: str, **more: Any) -> ParagraphsField:
    widget = forms.Textarea(attrs={"class": "vLargeTextField", "dir": "auto", "rows": rows})
    return ParagraphsField(
        max_length=MAX_LIST_LENGTH, required=False, widget=widget, help_text=help_text, **more
    )


class ListsForm(forms.ModelForm[ScreeningLists]):
    prohibited_goods = _list(
        22,
        "Each line is a reason, which the seller is shown, a colon, and phrases between commas. "
        "Case, accents and a plural’s s make no difference.",
        validators=[_check_lines],
    )
    scam_signs = _list(
        14,
        "In both lists, “zelle/venmo + deposit” means either of the first two words together with "
        "the third, anywhere in the listing. A denial, such as “no deposit”, does not count.",
        validators=[_check_lines],
    )
    harmless_phrases = _list(
        14, "Between commas. A listed word does not count inside one of these."
    )
    restore = forms.BooleanField(
        label="Go back to the standard lists",
        required=False,
        help_text="This discards your changes to all three.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["initial"] = screening_lists()
        super().__init__(*args, **kwargs)

    def clean(self) -> dict[str, Any]:
        """A standard list is not stored, so that an upgrade can improve it."""
        given = self.cleaned_data
        for name, standard in shipped_lists().items():
            if given.get("restore") or given.get(name) == standard:
                given[name] = None
        return given


@admin.register(ScreeningLists)
class ScreeningListsAdmin(SingleRowAdmin[ScreeningLists]):
    form = ListsForm
    fieldsets = (
        (
            None,
            {
                "description": "A listing that has one of these phrases is held until a moderator "
                "approves it. A change applies as listings are published, edited or relisted.",
                "fields": ("prohibited_goods", "scam_signs", "harmless_phrases", "restore"),
            },
        ),
    )
