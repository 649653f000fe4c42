from market.schedule import every
from market.trade.disputes import remind_operators
from market.trade.offers import expire_offers
from market.trade.orders import advance_overdue_orders

every(60)(advance_overdue_orders)
every(60)(expire_offers)
every(6 * 3600)(remind_operators)
