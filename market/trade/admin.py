"""The operator decides disputes and hides reviews. Addresses and payment details stay private."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from market.core.errors import Refused
from market.core.forms import ParagraphsField
from market.core.http import signed_in_user
from market.trade.models import MAX_NOTE, Offer, Order, OrderEvent, Review, Role
from market.trade.services.guards import is_party
from market.trade.services.orders import judge_order
from market.trade.transitions import transitions_for

DECISIONS = {
    "complete": "Complete the order: the sale stands",
    "cancel": "Cancel the order: the listing is freed, or withdrawn if it was handed over",
}
OWN_ORDER = "You are a party to this order, so other staff must decide it."


class DecisionForm(forms.ModelForm[Order]):
    decision = forms.ChoiceField()
    reason = ParagraphsField(max_length=MAX_NOTE, help_text="The buyer and the seller see this.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if isinstance(field := self.fields.get("decision"), forms.ChoiceField):
            steps = transitions_for(self.instance, Role.OPERATOR)
            field.choices = [("", "Choose"), *((step, DECISIONS[step]) for step in steps)]


class HistoryInline(admin.TabularInline[OrderEvent, Order]):
    model = OrderEvent
    fields = readonly_fields = ("created_at", "by", "status", "note")
    verbose_name_plural = "history"
    max_num = 0
    can_delete = False

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin[Order]):
    list_display = ("id", "title", "price", "status", "buyer", "seller", "created_at")
    list_display_links = ("id", "title")
    list_filter = ("status",)
    list_select_related = ("buyer", "seller")
    search_fields = ("title", "buyer__username", "seller__username")
    readonly_fields = (
        *("title", "status", "listing", "buyer", "seller", "price", "shipping_price", "payment"),
        *("created_at", "due_at", "closed_at"),
    )
    view_on_site = False
    form = DecisionForm
    inlines = (HistoryInline,)

    def get_fieldsets(self, request: HttpRequest, obj: Order | None = None) -> Any:
        terms = (None, {"fields": self.readonly_fields})
        decision = ("Decide", {"fields": ("decision", "reason")})
        if obj and obj.is_open and is_party(obj, signed_in_user(request)):
            return ((None, {"fields": self.readonly_fields, "description": OWN_ORDER}),)
        return (terms, decision) if self.has_change_permission(request, obj) else (terms,)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Order | None = None) -> bool:
        if obj and (not obj.is_open or is_party(obj, signed_in_user(request))):
            return False
        return super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Order | None = None) -> bool:
        # Deleting an open order would leave its listing reserved for ever.
        if obj and (obj.is_open or is_party(obj, signed_in_user(request))):
            return False
        return super().has_delete_permission(request, obj)

    def save_model(
        self, request: HttpRequest, obj: Order, form: forms.ModelForm[Order], change: bool
    ) -> None:
        step, reason = form.cleaned_data["decision"], form.cleaned_data["reason"]
        try:
            judge_order(order=obj, operator=signed_in_user(request), step=step, reason=reason)
        except Refused as refusal:
            self.message_user(request, f"{obj}: {refusal}", messages.WARNING)


@admin.register(Offer)
class OfferAdmin(admin.ModelAdmin[Offer]):
    list_display = ("id", "listing", "amount", "made_by", "status", "buyer", "created_at")
    list_filter = ("status",)
    list_select_related = ("listing", "buyer")
    search_fields = ("listing__title", "buyer__username")
    view_on_site = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Offer | None = None) -> bool:
        return False


@admin.register(Review)
class ReviewAdmin(admin.ModelAdmin[Review]):
    list_display = ("id", "subject", "rating", "text", "author", "hidden", "created_at")
    list_filter = ("hidden", "rating")
    list_select_related = ("subject", "author")
    search_fields = ("text", "subject__username", "author__username")
    readonly_fields = ("order", "author", "subject", "rating", "text", "public_from")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Review]:
        """Not those of their own deals, which they could read too early, or hide."""
        user = signed_in_user(request)
        return super().get_queryset(request).exclude(Q(subject=user) | Q(author=user))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
