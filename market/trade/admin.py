from django.contrib import admin, messages
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest

from market.errors import Refused
from market.trade.models import Order
from market.trade.orders import TRANSITIONS, Role, advance_order


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin[Order]):
    list_display = ("id", "title", "price", "status", "buyer", "listing__seller", "created_at")
    list_filter = ("status",)
    list_select_related = ("buyer", "listing__seller")
    search_fields = ("title", "buyer__username", "listing__seller__username")
    readonly_fields = tuple(field.name for field in Order._meta.fields)
    actions = ("cancel", "collect")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Order | None = None) -> bool:
        # Deleting an open order would leave its listing reserved for ever.
        return not (obj and obj.is_open) and super().has_delete_permission(request, obj)

    def save_model(
        self, request: HttpRequest, obj: Order, form: ModelForm[Order], change: bool
    ) -> None:
        """Nothing on the form is editable, and a save could undo a transition just made."""

    @admin.action(description="Cancel selected orders", permissions=["change"])
    def cancel(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        self._advance(request, orders, "cancel")

    @admin.action(description="Mark selected orders collected", permissions=["change"])
    def collect(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        self._advance(request, orders, "collect")

    def _advance(self, request: HttpRequest, orders: QuerySet[Order], name: str) -> None:
        done = 0
        for order in orders:
            try:
                advance_order(order=order, transition=TRANSITIONS[name], role=Role.OPERATOR)
                done += 1
            except Refused as refusal:
                self.message_user(request, f"{order}: {refusal}", messages.WARNING)
        self.message_user(request, f"{TRANSITIONS[name].target.label}: {done}.")
