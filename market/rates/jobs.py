from market.rates.counting import forget_closed_windows
from market.schedule import every

every(600)(forget_closed_windows)
