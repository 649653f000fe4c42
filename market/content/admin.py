"""The operator's forms for the site's wording, pages and settings."""

import re
from importlib.resources import files
from typing import Any

from django import forms
from django.contrib import admin
from django.core.validators import DomainNameValidator
from django.http import HttpRequest, HttpResponse

from market.content.models import (
    MAX_PAGE_LENGTH,
    MAX_POLICY_LENGTH,
    MAX_TEXT_LENGTH,
    Page,
    Policy,
    SiteSettings,
    SiteText,
)
from market.content.queries import policy_texts, site_texts
from market.content.services import set_wording
from market.core.admin import SingleRowAdmin
from market.core.forms import LineField, ParagraphsField
from market.core.http import signed_in_user

STARTERS: dict[str, dict[str, Any]] = {
    "terms": {"title": "Terms", "needs_consent": True},
    "privacy": {"title": "Privacy", "for_outsiders": True},
    "about": {"title": "About"},
    Page.CONTACT: {"title": "Contact", "for_outsiders": True},
}
"""Each has an outline in starters/ that a new page can begin from."""


def _outline(slug: str) -> str:
    return (files("market.content") / "starters" / f"{slug}.md").read_text("utf-8")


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
                "description": "Shown on the help page, and given word for word by the chat. "
                "Line breaks are kept. Addresses become links, as does [our terms](/pages/terms/).",
                "fields": tuple(Policy.Topic.values),
            },
        ),
    )

    def save_model(
        self, request: HttpRequest, obj: SiteText, form: forms.ModelForm[SiteText], change: bool
    ) -> None:
        set_wording(actor=signed_in_user(request), wording=form.cleaned_data)


class PageForm(forms.ModelForm[Page]):
    title = LineField(max_length=80, widget=forms.TextInput(attrs={"class": "vTextField"}))
    body = ParagraphsField(
        label="Text",
        max_length=MAX_PAGE_LENGTH,
        widget=forms.Textarea(attrs={"class": "vLargeTextField", "dir": "auto", "rows": 24}),
        help_text="Leave an empty line between paragraphs. Start a line with ## for a heading, or "
        "with - for a list. **Two stars** make words bold, and [these words](https://example.org) "
        "are a link. In an outline, replace the notes in [square brackets].",
    )

    def clean(self) -> dict[str, Any] | None:
        notes = re.findall(r"\[[^]]+\](?!\()", "\n".join(map(_outline, STARTERS)))
        left = [note for note in notes if note in self.cleaned_data.get("body", "")]
        if left and self.cleaned_data.get("is_published"):
            self.add_error("body", f"Before you publish it, replace {' and '.join(left)}")
        return super().clean()


@admin.register(Page)
class PageAdmin(admin.ModelAdmin[Page]):
    form = PageForm
    list_display = ("title", "slug", "is_published", "in_footer", "needs_consent", "updated_at")
    prepopulated_fields = {"slug": ("title",)}
    fieldsets = (
        (None, {"fields": ("title", "slug", "body", "is_published")}),
        ("Where it shows", {"fields": ("in_footer", "position", "needs_consent", "for_outsiders")}),
    )

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        written = set(Page.objects.values_list("slug", flat=True))
        starters = [slug for slug in STARTERS if slug not in written]
        return super().changelist_view(request, {"starters": starters, **(extra_context or {})})

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        if (slug := request.GET.get("starter", "")) not in STARTERS:
            return {}
        return {"slug": slug, "body": _outline(slug), **STARTERS[slug]}

    def view_on_site(self, obj: Page) -> str:
        return obj.get_absolute_url()


class SettingsForm(forms.ModelForm[SiteSettings]):
    is_closed = forms.BooleanField(
        label="Members only",
        required=False,
        help_text="Nothing can be seen without signing in, and signing up takes an invitation. "
        "Everyone who has an account now stays a member.",
    )
    email_domains = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea(attrs={"rows": 3, "cols": 40}),
        help_text="One a line, such as example.org. Anyone with an address there can have an "
        "invitation mailed to them. If the site has no mail server, their link appears under "
        "Invitations for you to pass on.",
    )

    def clean_email_domains(self) -> str:
        typed = self.cleaned_data["email_domains"].lower().replace(",", " ").split()
        domains = dict.fromkeys(domain.removeprefix("@") for domain in typed)
        for domain in domains:
            refusal = f"“{domain}” is not a domain, such as example.org."
            DomainNameValidator(message=refusal)(domain)
        return "\n".join(domains)


@admin.register(SiteSettings)
class SiteSettingsAdmin(SingleRowAdmin[SiteSettings]):
    """Each feature that the operator can tune has a fieldset here."""

    form = SettingsForm
    fieldsets = (
        ("Who can join", {"fields": ("is_closed", "email_domains")}),
        ("Review", {"fields": ("holds_first_listings",)}),
        ("Expiry", {"fields": ("listing_days",)}),
    )
