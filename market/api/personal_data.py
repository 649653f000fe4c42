from market.accounts.holdings import Holding, declare, delete
from market.api.models import Token

TOKEN = ("name", "scopes", "created_at", "expires_at", "used_at", "revoked_at")

# Their receipts go with them, and hold only copies of what is exported elsewhere.
declare(Holding(Token, "user", delete, "api_tokens", TOKEN))
