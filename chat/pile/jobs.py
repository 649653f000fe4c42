from chat.pile.services.drafting import draft_next
from chat.pile.services.pasting import forget_old_piles
from market.core.schedule import every


@every(1)
def draft_pasted_items() -> None:
    while draft_next():
        pass


@every(6 * 3600)
def tidy_piles() -> None:
    forget_old_piles()
