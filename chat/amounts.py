from chat.language.amounts import Amount as Amount
from chat.language.amounts import find_amounts as find_amounts
