from chat.language.budget import Budget as Budget
from chat.language.budget import read_budget as read_budget
from chat.language.budget import read_sort as read_sort
from chat.language.budget import without_budget as without_budget
