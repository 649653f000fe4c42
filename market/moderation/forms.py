from typing import Any

from django import forms

from market.core.database import MAX_ID
from market.core.forms import ParagraphsField
from market.moderation.models import MAX_NOTE_LENGTH, Decision, Report

Action = Decision.Action


def _labelled(*actions: Action) -> dict[str, str]:
    return {action.value: str(action.label) for action in actions}


LISTING_BUTTONS = {
    **_labelled(Action.DISMISS, Action.APPROVE, Action.REMOVE, Action.RESTORE),
    "remove_and_ban": "Removed, and its seller banned",
}
PERSON_BUTTONS = _labelled(Action.DISMISS, Action.BAN, Action.UNBAN)


class ReportForm(forms.Form):
    reason = forms.ChoiceField(
        choices=Report.Reason.choices,
        widget=forms.RadioSelect,
        error_messages={"required": "Choose what is wrong."},
    )
    details = ParagraphsField(
        max_length=MAX_NOTE_LENGTH,
        required=False,
        help_text="Moderators cannot read your messages, so quote any that matter.",
    )

    def clean_details(self) -> str:
        details: str = self.cleaned_data["details"]
        if not details and self.cleaned_data.get("reason") == Report.Reason.OTHER:
            raise forms.ValidationError("Say what is wrong.")
        return details


class DecisionForm(forms.Form):
    up_to = forms.IntegerField(min_value=0, max_value=MAX_ID, required=False)
    seen = forms.CharField(required=False)
    note = ParagraphsField(
        label="Reason",
        max_length=MAX_NOTE_LENGTH,
        required=False,
        help_text="Needed for a removal or a ban, and then shown to the person concerned.",
    )

    def __init__(self, *args: Any, buttons: dict[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["action"] = forms.ChoiceField(
            choices=list(buttons.items()),
            error_messages={"required": "Use one of the buttons."},
        )
