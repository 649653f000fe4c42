"""The store's one currency, for code that imports no Django. `money.py` sets it at start-up."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

MOST_DECIMALS = 3


@dataclass
class Currency:
    decimals: int = 2
    marks: tuple[str, ...] = ("USD",)
    """The letters that people write beside a sum of it."""

    @property
    def smallest(self) -> Decimal:
        """A cent, a yen or a fils."""
        return Decimal(1).scaleb(-self.decimals)

    def rounded(self, amount: Decimal) -> Decimal:
        return amount.quantize(self.smallest, ROUND_HALF_UP)

    def exact(self, amount: Decimal) -> Decimal:
        """With the currency's decimals. One that was stored under another currency loses none."""
        return rounded if (rounded := self.rounded(amount)) == amount else amount.normalize()

    def written(self, amount: Decimal) -> str:
        """`120.00`, `3500` or `3.125`, as the API and exports give it."""
        return f"{self.exact(amount):f}"


CURRENCY = Currency()
