from market.accounts.remains import clear_remains
from market.schedule import every

every(60)(clear_remains)
