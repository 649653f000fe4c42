from market.accounts.holdings import Holding, declare, delete
from market.importing.models import Import

declare(Holding(Import, "seller", delete, "imports", ("name", "state", "summary", "created_at")))
