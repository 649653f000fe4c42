"""The operator's pages for categories and their fields.

No change here rewrites what sellers have entered. One that would hide any of it asks first.
"""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_POST

from market.core.units import NUMBER
from market.listings.attributes.schema import Schema
from market.listings.attributes.services import add_standard_categories, reread_listings
from market.listings.forms import CategoriesField
from market.listings.models import MAX_VALUE, Attribute, Category
from market.listings.queries import TREE_ORDER, category_tree

MAX_FIELDS = 100
MAX_CHOICES = 200
EXAMPLES = 5

Deleted = tuple[list[Any], dict[str, int], set[str], list[str]]


def _warning(hidden: Counter[str]) -> str:
    examples = "; ".join(f"{text} ({count:,})" for text, count in hidden.most_common(EXAMPLES))
    more = "; …" if len(hidden) > EXAMPLES else "."
    return f"This hides what sellers have entered, {hidden.total():,} in all: {examples}{more}"


class WarningForm(forms.ModelForm[Any]):
    hide_values = forms.BooleanField(
        required=False,
        label="Hide those values",
        help_text="They come back if you undo the change before their listing is next edited.",
    )

    def warn(self, before: Schema, after: Schema) -> None:
        if not self.cleaned_data.get("hide_values") and (hidden := before.hidden_by(after)):
            self.add_error("hide_values", f"{_warning(hidden)} Tick the box to go ahead.")


class CategoryForm(WarningForm):
    own_fields = forms.ModelMultipleChoiceField(
        Attribute.objects.all(), required=False, label="Fields", widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["own_fields"] = list(self.instance.attributes.all())

    def clean_parent(self) -> Category | None:
        parent: Category | None = self.cleaned_data["parent"]
        if parent == self.instance:
            raise forms.ValidationError("A category cannot be its own parent.")
        if parent and self.instance.pk and self.instance.children.exists():
            raise forms.ValidationError("It has subcategories, and there are only two levels.")
        return parent

    def clean(self) -> None:
        super().clean()
        if self.instance.pk and not self.errors:
            parent, before = self.cleaned_data["parent"], Schema.read()
            keys = [attribute.key for attribute in self.cleaned_data["own_fields"]]
            self.warn(before, before.with_category(self.instance.pk, parent and parent.pk, keys))


class AttributeForm(WarningForm):
    categories = CategoriesField(required=False, help_text="Their subcategories have it too.")

    def clean(self) -> None:
        super().clean()
        data, edited = self.cleaned_data, copy.copy(self.instance)
        if self.errors:
            return
        for kind, name in ((Attribute.Kind.CHOICE, "choices"), (Attribute.Kind.NUMBER, "unit")):
            if data["kind"] != kind:
                data[name] = ""
        vars(edited).update({name: data[name] for name in ("name", "kind", "choices", "unit")})
        spellings = Counter(each.casefold() for line in edited.choice_lines for each in line)
        if (
            data["kind"] == Attribute.Kind.CHOICE
            and not 0 < len(edited.choice_lines) <= MAX_CHOICES
        ):
            self.add_error("choices", f"Give from 1 to {MAX_CHOICES} choices, one on each line.")
        elif twice := [each for each, count in spellings.items() if count > 1]:
            self.add_error("choices", f"“{twice[0]}” is there twice.")
        elif any(len(each) > MAX_VALUE for each in spellings):
            self.add_error("choices", f"A choice can have at most {MAX_VALUE} characters.")
        if edited.unit and not ((it := NUMBER.fullmatch(f"1 {edited.unit}")) and it["unit"]):
            self.add_error("unit", "Give one word, such as miles, cm or seats.")
        if None not in (low := data["usual_from"], high := data["usual_to"]) and low > high:
            self.add_error("usual_to", "This is below the start of the range.")
        if not edited.pk and Attribute.objects.count() >= MAX_FIELDS:
            self.add_error(None, f"A site can have {MAX_FIELDS} fields. Categories can share one.")
        if edited.pk and not self.errors:
            before = Schema.read()
            self.warn(before, before.with_attribute(edited, data["categories"]))


class WarningAdmin(admin.ModelAdmin[Any]):
    """Shows the box that confirms a change only once there is something to confirm."""

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        page = context["adminform"]
        if "hide_values" not in page.form.errors and not page.form.data.get("hide_values"):
            [(title, options)] = page.fieldsets
            shown = [name for name in options["fields"] if name != "hide_values"]
            page.fieldsets = [(title, {"fields": shown})]
        return super().render_change_form(request, context, *args, **kwargs)

    def get_deleted_objects(
        self, objs: Sequence[Any] | QuerySet[Any], request: HttpRequest
    ) -> Deleted:
        _, _, needed, protected = super().get_deleted_objects(objs, request)
        lines = [str(each) for each in objs]
        counts = {str(self.opts.verbose_name_plural): len(lines)}
        if hidden := self.hidden_without(objs):
            lines.append(_warning(hidden))
        return lines, counts, needed, protected

    def hidden_without(self, deleted: Iterable[Any]) -> Counter[str]:
        raise NotImplementedError

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.model.objects.filter(pk=obj.pk))


class CategoryAdmin(WarningAdmin):
    form = CategoryForm
    fields = ("hide_values", "name", "slug", "parent", "own_fields")
    list_display = ("category", "slug", "field_names")
    prepopulated_fields = {"slug": ("name",)}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Category]:
        return category_tree().prefetch_related("attributes")

    def get_ordering(self, request: HttpRequest) -> tuple[Any, ...]:
        return TREE_ORDER

    @admin.display(description="Category")
    def category(self, category: Category) -> str:
        return category.path

    @admin.display(description="Own fields")
    def field_names(self, category: Category) -> str:
        return ", ".join(attribute.name for attribute in category.attributes.all())

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.add_standard))
        return [path("standard/", view, name="market_category_standard"), *super().get_urls()]

    def add_standard(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        self.message_user(request, f"Categories added: {add_standard_categories()}.")
        return redirect("admin:market_category_changelist")

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        form.instance.attributes.set(form.cleaned_data["own_fields"])
        reread_listings(categories=[form.instance])

    def hidden_without(self, deleted: Iterable[Category]) -> Counter[str]:
        before = after = Schema.read()
        for category in deleted:
            after = after.with_category(category.pk, category.parent_id, ())
        return before.hidden_by(after)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Category]) -> None:
        for category in queryset:
            category.listings.update(category=category.parent, updated_at=timezone.now())
            category.delete()


class AttributeAdmin(WarningAdmin):
    form = AttributeForm
    fields = (
        *("hide_values", "name", "key", "kind", "choices", "unit", ("usual_from", "usual_to")),
        *("other_names", "categories", "position"),
    )
    list_display = ("name", "key", "kind", "unit", "category_names", "position")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Attribute]:
        return super().get_queryset(request).prefetch_related("categories")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("key",) if obj else ()

    def get_prepopulated_fields(
        self, request: HttpRequest, obj: Any = None
    ) -> dict[str, Sequence[str]]:
        return {} if obj else {"key": ("name",)}

    @admin.display(description="Categories")
    def category_names(self, attribute: Attribute) -> str:
        return ", ".join(category.name for category in attribute.categories.all())

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        before = list(Category.objects.filter(attributes=form.instance))
        super().save_related(request, form, formsets, change)
        reread_listings(categories=[*before, *form.cleaned_data["categories"]])

    def hidden_without(self, deleted: Iterable[Attribute]) -> Counter[str]:
        before = after = Schema.read()
        for attribute in deleted:
            after = after.with_attribute(attribute, ())
        return before.hidden_by(after)

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Attribute]) -> None:
        reread_listings(categories=Category.objects.filter(attributes__in=queryset))
        queryset.delete()
