from django.contrib import admin
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest

from market.notices.models import Mail
from market.notices.outbox import retry


@admin.register(Mail)
class MailAdmin(admin.ModelAdmin[Mail]):
    """The text is not shown: it may be a private message, or a link that resets a password."""

    list_display = ("created_at", "address", "kind", "subject", "state", "attempts", "problem")
    list_filter = ("state", "kind")
    search_fields = ("address", "user__username")
    fields = readonly_fields = (*list_display, "user", "due_at", "sent_at")
    actions = ("try_again",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(
        self, request: HttpRequest, obj: Mail, form: ModelForm[Mail], change: bool
    ) -> None:
        """Nothing on the form is editable, and a save could make a sent mail wait again."""

    @admin.action(description="Try selected mails again now", permissions=["change"])
    def try_again(self, request: HttpRequest, mails: QuerySet[Mail]) -> None:
        self.message_user(request, f"To be tried again: {retry(mails=mails)}.")
