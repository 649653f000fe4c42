from django.contrib import admin

from market.content.models import Policy


@admin.register(Policy)
class PolicyAdmin(admin.ModelAdmin[Policy]):
    list_display = ("topic", "text")
