from market.accounts.holdings import Holding, declare, delete
from market.api.models import Allowance, Token

TOKEN = ("name", "scopes", "created_at", "expires_at", "used_at", "revoked_at")

declare(
    # Their receipts go with them, and hold only copies of what is exported elsewhere.
    Holding(Token, "user", delete, "api_tokens", TOKEN),
    Holding(Allowance, "user", delete),
)
