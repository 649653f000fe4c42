from market.schedule import every
from market.trade.offers import expire_offers
from market.trade.orders import advance_overdue_orders

every(60)(advance_overdue_orders)
every(60)(expire_offers)
