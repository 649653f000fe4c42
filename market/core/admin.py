from typing import Any, TypeVar

from django.contrib import admin
from django.db.models import Model
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

Row = TypeVar("Row", bound=Model)


class SingleRowAdmin(admin.ModelAdmin[Row]):
    """For a model whose only row has the id 1, and is made when its form is first saved."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        # The read-only page could not show those of the form's fields that are not the model's.
        return self.has_change_permission(request, obj)

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_change", 1)

    def get_object(
        self, request: HttpRequest, object_id: str, from_field: str | None = None
    ) -> Row:
        return self.get_queryset(request).first() or self.model()

    def response_change(self, request: HttpRequest, obj: Row) -> HttpResponse:
        self.message_user(request, "Your changes are saved.")
        return redirect(request.path)

    def save_model(
        self, request: HttpRequest, obj: Row, form: ModelForm[Row], change: bool
    ) -> None:
        """Only the form's own fields, because another form may share the row."""
        names = [field.name for field in self.opts.fields if field.name in form.fields]
        values = {name: getattr(obj, name) for name in names}
        self.get_queryset(request).update_or_create(pk=1, defaults=values)
