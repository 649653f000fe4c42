from chat.actions import Search
from chat.monitor.recording import record_message
from chat.tiers import Choice
from market.accounts.visitors import new_visitor


def answered(tier="local", *, seconds=0.3, text="bikes", understood=True, visitor=None, **choice):
    record_message(
        visitor=visitor or new_visitor(),
        message=text,
        choice=Choice(tier, (Search(query="bikes"),), **choice),
        seconds=seconds,
        understood=understood,
    )
