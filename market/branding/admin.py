from collections.abc import Callable
from typing import IO, Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html

from market.branding.models import Picture
from market.branding.pictures import icon_pictures, logo_pictures
from market.branding.queries import picture_url
from market.branding.services import Pictures, set_appearance
from market.content.models import Appearance
from market.core.admin import SingleRowAdmin
from market.core.errors import Refused
from market.core.http import signed_in_user
from market.look.colours import resolve_colour
from market.look.values import SiteColours


class ColourField(forms.CharField):
    def to_python(self, value: Any) -> str:
        if not (words := super().to_python(value)):
            return ""
        if (colour := resolve_colour(words)) is None:
            raise forms.ValidationError("Give a colour’s name, such as teal, or its code: #1b6350.")
        return colour


class AppearanceForm(forms.ModelForm[Appearance]):
    logo = forms.FileField(
        label="New logo",
        required=False,
        widget=forms.FileInput(attrs={"accept": "image/*"}),
        help_text="In the header. A PNG with a transparent background works best.",
    )
    logo_has_name = forms.BooleanField(
        label="It includes the name",
        required=False,
        help_text="Then the header does not repeat the site’s name.",
    )
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)
    icon = forms.FileField(
        label="New icon",
        required=False,
        widget=forms.FileInput(attrs={"accept": "image/*"}),
        help_text="The favicon: in the browser’s tab, and on a phone’s home screen. A square of "
        "512 pixels works best.",
    )
    remove_icon = forms.BooleanField(label="Remove the icon", required=False)
    accent_colour = ColourField(label="Buttons and links", required=False)
    banner_colour = ColourField(
        label="Banner",
        required=False,
        help_text="On the home page. If empty, it is a dark shade of the buttons’ colour.",
    )
    page_colour = ColourField(
        label="Background", required=False, help_text="A pale colour, for light mode."
    )

    def clean_logo(self) -> Pictures | None:
        return self._pictures("logo", logo_pictures)

    def clean_icon(self) -> Pictures | None:
        return self._pictures("icon", icon_pictures)

    def _pictures(self, name: str, make: Callable[[IO[bytes]], Pictures]) -> Pictures | None:
        if upload := self.cleaned_data[name]:
            try:
                return make(upload)
            except Refused as refusal:
                raise forms.ValidationError(str(refusal)) from None
        return {} if self[f"remove_{name}"].value() else None

    def clean(self) -> dict[str, Any] | None:
        for name in ("logo", "icon"):
            if self.errors and self.cleaned_data.get(name):
                self.add_error(name, "Nothing was saved, so choose this picture again.")
        return super().clean()


@admin.register(Appearance)
class AppearanceAdmin(SingleRowAdmin[Appearance]):
    form = AppearanceForm
    readonly_fields = ("current_logo", "current_icon")
    fieldsets = (
        ("Logo", {"fields": ("current_logo", "logo", "logo_has_name", "remove_logo")}),
        ("Icon", {"fields": ("current_icon", "icon", "remove_icon")}),
        (
            "Colours",
            {
                "description": "Type a name, such as burgundy, or a code, such as #800020. Empty "
                "a field to go back to its default. Each is made lighter or darker where text "
                "would be hard to read, and for dark mode.",
                "fields": ("accent_colour", "banner_colour", "page_colour"),
            },
        ),
    )

    @admin.display(description="Now")
    def current_logo(self, site: Appearance) -> str:
        return _shown(picture_url(site, Picture.Name.LOGO))

    @admin.display(description="Now")
    def current_icon(self, site: Appearance) -> str:
        return _shown(picture_url(site, Picture.Name.ICON))

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: dict[str, Any] | None = None,
    ) -> HttpResponse:
        # Django's own would hold a transaction, and SQLite's lock, while pictures are decoded.
        view: Callable[..., HttpResponse] = self._changeform_view  # type: ignore[attr-defined]
        return view(request, object_id, form_url, extra_context)

    def save_model(
        self, request: HttpRequest, obj: Appearance, form: forms.ModelForm[Appearance], change: bool
    ) -> None:
        set_appearance(
            actor=signed_in_user(request),
            colours=SiteColours.of(obj),
            logo=form.cleaned_data["logo"],
            icon=form.cleaned_data["icon"],
            logo_has_name=obj.logo_has_name,
        )


def _shown(url: str) -> str:
    return format_html('<img src="{}" alt="" height="48">', url) if url else "The standard one"
