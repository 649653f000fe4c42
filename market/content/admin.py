"""The operator's forms for the site's wording and settings."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from market.content.models import MAX_POLICY_LENGTH, MAX_TEXT_LENGTH, Policy, SiteSettings, SiteText
from market.content.queries import policy_texts, site_texts
from market.content.services import set_wording
from market.core.admin import SingleRowAdmin
from market.core.forms import LineField, ParagraphsField
from market.core.http import signed_in_user


def _line(slot: str, label: str, help_text: str) -> LineField:
    widget = forms.TextInput(attrs={"class": "vLargeTextField", "dir": "auto"})
    length = MAX_TEXT_LENGTH[slot]
    return LineField(
        label=label, help_text=help_text, max_length=length, required=False, widget=widget
    )


def _answer(topic: Policy.Topic) -> ParagraphsField:
    widget = forms.Textarea(attrs={"class": "vLargeTextField", "dir": "auto", "rows": 4})
    return ParagraphsField(
        label=topic.label, max_length=MAX_POLICY_LENGTH, required=False, widget=widget
    )


class WordingForm(forms.ModelForm[SiteText]):
    logo = _line("logo", "Site name", "In the header, page titles and mail.")
    headline = _line("headline", "Headline", "On the home page.")
    tagline = _line("tagline", "Tagline", "Under the headline.")
    payment = _answer(Policy.Topic.PAYMENT)
    delivery = _answer(Policy.Topic.DELIVERY)
    returns = _answer(Policy.Topic.RETURNS)
    fees = _answer(Policy.Topic.FEES)
    safety = _answer(Policy.Topic.SAFETY)
    help = _answer(Policy.Topic.HELP)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["initial"] = site_texts() | policy_texts()
        super().__init__(*args, **kwargs)


@admin.register(SiteText)
class SiteTextAdmin(SingleRowAdmin[SiteText]):
    form = WordingForm
    fieldsets = (
        (
            "Name and page text",
            {
                "description": "Empty a field to go back to its default.",
                "fields": ("logo", "headline", "tagline"),
            },
        ),
        (
            "Help answers",
            {
                "description": "Shown on the help page, and given word for word by the chat.",
                "fields": tuple(Policy.Topic.values),
            },
        ),
    )

    def save_model(
        self, request: HttpRequest, obj: SiteText, form: WordingForm, change: bool
    ) -> None:
        set_wording(actor=signed_in_user(request), wording=form.cleaned_data)


@admin.register(SiteSettings)
class SiteSettingsAdmin(SingleRowAdmin[SiteSettings]):
    """Each feature that the operator can tune has a fieldset here."""

    fieldsets = (("Who can join", {"fields": ("is_closed", "email_domains")}),)
