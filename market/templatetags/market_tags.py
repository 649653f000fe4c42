from decimal import Decimal

from django import template

from market.money import format_price

register = template.Library()


@register.filter
def price(amount: Decimal | str) -> str:
    return format_price(Decimal(amount))
