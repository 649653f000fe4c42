from chat.language.prices import asking_price as asking_price
from chat.language.prices import offered_amount as offered_amount
