"""Accounts are closed only by a ban or a deletion, which also deal with what they leave behind."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.html import format_html

from market.accounts.queries import stored_username
from market.core.errors import Refused
from market.core.http import signed_in_user
from market.privacy.export import archive_response
from market.privacy.services import delete_anothers_account, obstacle_to_deleting

admin.site.unregister(User)


class FoldsUsername:
    cleaned_data: dict[str, Any]
    instance: Any

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        # Two accounts of an earlier release may share a name, and each keeps its own.
        if name != self.instance.username and stored_username(name, besides=self.instance.pk):
            raise forms.ValidationError("That username is taken.")
        return name


class AddForm(FoldsUsername, AdminUserCreationForm[User]):
    pass


class ChangeForm(FoldsUsername, UserChangeForm[User]):
    pass


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User]):
    add_form, form = AddForm, ChangeForm
    list_display = ("username", "email", "date_joined", "is_staff", "is_active", "moderation")
    readonly_fields = ("is_active", "last_login", "date_joined")
    actions = ("download_data",)

    @admin.display(description="Moderation")
    def moderation(self, user: User) -> str:
        url = reverse("moderation:person", args=[user.pk])
        return format_html('<a href="{}">Reports and bans</a>', url)

    def has_export_permission(self, request: HttpRequest) -> bool:
        # The archive holds private messages, which no other page shows to staff.
        return request.user.is_superuser

    @admin.action(description="Download the selected user’s data", permissions=["export"])
    def download_data(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponseBase | None:
        if users.count() != 1:
            self.message_user(request, "Select one user.", messages.WARNING)
            return None
        return archive_response(users.get())

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        if not request.user.is_superuser and any(user.is_superuser for user in objs):
            return [], {}, {"superuser"}, []
        summary = [f"{user}: name, listings, photos and chat" for user in objs]
        obstacles = [f"{user}: {why}" for user in objs if (why := obstacle_to_deleting(user))]
        return summary, {"users": len(summary)}, set(), obstacles

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        try:
            delete_anothers_account(actor=signed_in_user(request), user=obj)
        except Refused as refusal:
            self.message_user(request, f"{obj} was not deleted. {refusal}", messages.ERROR)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            self.delete_model(request, user)
