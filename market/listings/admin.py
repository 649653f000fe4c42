"""The operator's pages. Statuses change only through the same services as on the site."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest
from django.utils.html import format_html

from market.core.errors import Refused
from market.core.http import signed_in_user
from market.listings.category_admin import AttributeAdmin, CategoryAdmin
from market.listings.models import Attribute, Category, Listing, Photo
from market.listings.places import locate
from market.listings.services import MOVES, move_listing

admin.site.register(Category, CategoryAdmin)
admin.site.register(Attribute, AttributeAdmin)


class PhotoInline(admin.TabularInline[Photo, Listing]):
    """No uploads here: they would bypass the checks of the seller's form."""

    model = Photo
    fields = ("preview", "position")
    readonly_fields = ("preview",)
    max_num = 0

    @admin.display(description="Photo")
    def preview(self, photo: Photo) -> str:
        if not photo.thumbnail:
            return ""
        return format_html('<img src="{}" height="96" alt="">', photo.thumbnail_url)


@admin.register(Listing)
class ListingAdmin(admin.ModelAdmin[Listing]):
    list_display = ("title", "price", "status", "is_featured", "category", "seller", "created_at")
    list_filter = ("status", "is_featured", "category")
    list_select_related = ("category", "seller")
    search_fields = ("title", "sku", "seller__username")
    autocomplete_fields = ("seller",)
    inlines = (PhotoInline,)
    actions = ("feature", "unfeature", "withdraw", "relist", "mark_sold")

    def get_readonly_fields(
        self, request: HttpRequest, obj: Listing | None = None
    ) -> tuple[str, ...]:
        # Another seller would be handed the first one's offers, and none of their orders.
        return (*(("seller",) if obj else ()), "town", "status", "created_at", "updated_at")

    def save_model(
        self, request: HttpRequest, obj: Listing, form: ModelForm[Listing], change: bool
    ) -> None:
        moved = "pickup_place" in form.changed_data
        position = locate(obj.pickup_place, besides=obj.pk) if moved else {}
        vars(obj).update(position)
        # Saving every field could undo a reservation made a moment ago.
        obj.save(update_fields=[*form.changed_data, *position, "updated_at"] if change else None)

    @admin.action(description="Feature selected listings", permissions=["change"])
    def feature(self, request: HttpRequest, listings: QuerySet[Listing]) -> None:
        self.message_user(request, f"Featured: {listings.update(is_featured=True)}.")

    @admin.action(description="Stop featuring selected listings", permissions=["change"])
    def unfeature(self, request: HttpRequest, listings: QuerySet[Listing]) -> None:
        self.message_user(request, f"No longer featured: {listings.update(is_featured=False)}.")

    @admin.action(description="Withdraw selected listings", permissions=["change"])
    def withdraw(self, request: HttpRequest, listings: QuerySet[Listing]) -> None:
        self._move(request, listings, "withdraw")

    @admin.action(description="Relist selected listings", permissions=["change"])
    def relist(self, request: HttpRequest, listings: QuerySet[Listing]) -> None:
        self._move(request, listings, "relist")

    @admin.action(description="Mark selected listings sold", permissions=["change"])
    def mark_sold(self, request: HttpRequest, listings: QuerySet[Listing]) -> None:
        self._move(request, listings, "mark_sold")

    def _move(self, request: HttpRequest, listings: QuerySet[Listing], name: str) -> None:
        done = 0
        for listing in listings:
            try:
                move_listing(actor=signed_in_user(request), listing=listing, move=MOVES[name])
                done += 1
            except Refused as refusal:
                self.message_user(request, str(refusal), messages.WARNING)
        self.message_user(request, f"{MOVES[name].target.label}: {done}.")
