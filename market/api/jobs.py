from market.api.receipts import forget_old_receipts
from market.api.tokens import forget_revoked_tokens
from market.schedule import every


@every(600)
def tidy_api() -> None:
    forget_old_receipts()
    forget_revoked_tokens()
