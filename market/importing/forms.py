from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from market.importing.limits import MAX_MEGABYTES, MAX_ROWS, MEGABYTE
from market.importing.parsing.columns import FIELDS, Choices


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Spreadsheet",
        help_text=f"CSV, TSV or xlsx, up to {MAX_MEGABYTES} MB and {MAX_ROWS:,} rows.",
        widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.xlsx"}),
        error_messages={"required": "Choose a file.", "empty": "The file is empty."},
    )
    photos = forms.FileField(
        required=False,
        help_text="A zip of the pictures that the spreadsheet names, or of pictures named after "
        "each SKU. Links are not followed. The two files can be "
        f"{settings.PARLEY_MAX_REQUEST_BYTES // MEGABYTE} MB together.",
        widget=forms.FileInput(attrs={"accept": ".zip"}),
    )

    def clean_file(self) -> "UploadedFile[bytes]":
        file: UploadedFile[bytes] = self.cleaned_data["file"]
        if (file.size or 0) > MAX_MEGABYTES * MEGABYTE:
            raise forms.ValidationError(f"The file is over {MAX_MEGABYTES} MB. Split it in parts.")
        return file


class ColumnsForm(forms.Form):
    def __init__(self, data: Any, *, preview: dict[str, Any]) -> None:
        super().__init__(data, initial=preview["columns"], auto_id="column_%s")
        # A preview that was stored by 0.1.0 has no first rows, and at most one column of photos.
        if first_rows := preview.get("first_rows"):
            rows = [(number, f"Row {number}: {text}") for number, text in first_rows]
            self.fields["header_row"] = forms.TypedChoiceField(
                choices=[(0, "No header"), *rows], coerce=int, empty_value=None, required=False
            )
        photos = self.initial.get("photos", [])
        self.initial = {**self.initial, "photos": [photos] if isinstance(photos, int) else photos}
        named = [(at, name or f"Column {at + 1}") for at, name in enumerate(preview["header"])]
        self._category_fields = dict(preview.get("category_fields", ()))
        for name, label in (FIELDS | self._category_fields).items():
            self.fields[name] = forms.TypedChoiceField(
                label=label,
                choices=[("", "No column"), *named],
                coerce=int,
                empty_value=None,
                required=False,
            )
        self.fields["photos"] = forms.TypedMultipleChoiceField(
            choices=named, coerce=int, required=False, widget=forms.CheckboxSelectMultiple
        )

    def own_columns(self) -> list[forms.BoundField]:
        return [each for each in self if each.name not in ("photos", *self._category_fields)]

    def category_columns(self) -> list[forms.BoundField]:
        """Those that were found come first."""
        return sorted((self[n] for n in self._category_fields), key=lambda it: it.initial is None)

    @property
    def corrections(self) -> Choices:
        chosen = self.cleaned_data.items()
        return {name: at for name, at in chosen if at != self.initial.get(name)}
