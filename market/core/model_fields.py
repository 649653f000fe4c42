from decimal import Decimal
from typing import Any, TypeVar

from django.db import models

from market.core.currency import CURRENCY, MOST_DECIMALS

WHOLE_DIGITS = 8

_Set = TypeVar("_Set", contravariant=True)
_Get = TypeVar("_Get", covariant=True)


class MoneyColumn(models.DecimalField[_Set, _Get]):
    """Wide enough for any currency, and read back with the decimals of the store's."""

    def __init__(self, *args: Any, **options: Any) -> None:
        options.update(max_digits=WHOLE_DIGITS + MOST_DECIMALS, decimal_places=MOST_DECIMALS)
        super().__init__(*args, **options)

    def deconstruct(self) -> Any:
        name, _, args, options = super().deconstruct()
        return name, "django.db.models.DecimalField", args, options

    def from_db_value(self, value: Decimal | None, *_: Any) -> Decimal | None:
        return None if value is None else CURRENCY.exact(value)

    def formfield(self, *args: Any, **options: Any) -> Any:
        places = CURRENCY.decimals
        options.update(max_digits=WHOLE_DIGITS + places, decimal_places=places)
        return super().formfield(*args, **options)
