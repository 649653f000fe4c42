"""Carrying out what a tier chose, or asking first when it was unsure."""

import re
from typing import assert_never

from chat import actions
from chat.acting import answering, listings, searching, site, styling
from chat.acting.reply import Button, Reply
from chat.actions import Action, Nothing
from chat.tiers import Choice

_WHAT_I_DO = (
    "I can find things, compare them, take you to checkout, start a listing or restyle your "
    "page. Try “a desk under 100” or “sell my bike”."
)
_READINGS_OF_MORE = (actions.Search, actions.Show, actions.Answer, Nothing)
"""Any other stands: a hosted model may know that "more" means still larger text."""
_LABELS = {
    "show": "Tell me about",
    "compare": "Compare",
    "checkout": "Buy",
    "offer": "Make an offer on",
    "message": "Ask the seller about",
    "search": "Search for",
    "watch": "Watch for",
    "sell": "Sell",
    "theme": "Restyle:",
    "text": "Set the",
    "hide": "Hide the",
    "unhide": "Show the",
    "undo": "Undo the last change",
    "reset": "Reset the look",
    "answer": "Explain",
    "open": "Open my",
}


def perform(reply: Reply, choice: Choice) -> None:
    # The keyword tier has told the visitor that it only searches.
    if choice.tier != "keyword" and (answered := answering.answer_offer(reply)):
        reply.actions.append(answered)
        return
    if all(isinstance(a, _READINGS_OF_MORE) for a in choice.actions) and (
        more := searching.show_more(reply)
    ):
        reply.actions.append(more)
        return
    if choice.rival and choice.rival != choice.actions:
        _ask_to_pick(reply, choice)
        return
    for action in choice.actions:
        reply.actions.append(_perform_one(reply, action))
    # A model's own sentence is kept only where it cannot contradict the cards.
    if choice.remark and reply.as_asked and not (reply.cards and re.search(r"\d", choice.remark)):
        reply.say(choice.remark)
    if not reply.sentences:
        reply.say(_WHAT_I_DO)


def _perform_one(reply: Reply, action: Action) -> Action:
    match action:
        case actions.Search():
            return searching.search(reply, action)
        case actions.Watch():
            return searching.watch(reply, action)
        case actions.Checkout():
            return listings.check_out(reply, action)
        case actions.Show() | actions.Offer() | actions.Message():
            return listings.act_on_one(reply, action)
        case actions.Compare():
            return listings.compare(reply, action)
        case actions.Theme() | actions.Text() | actions.Hide() | actions.Unhide():
            return styling.restyle(reply, action)
        case actions.Undo() | actions.Reset():
            return styling.take_back(reply, action)
        case actions.Sell():
            return site.sell(reply, action)
        case actions.Answer():
            return site.answer(reply, action)
        case actions.Open():
            return site.open_page(reply, action)
        case Nothing():
            return action
        case _:
            assert_never(action)


def _ask_to_pick(reply: Reply, choice: Choice) -> None:
    reply.say("I'm not sure what you meant. Pick one, or say it another way.", as_asked=False)
    reply.actions.append(Nothing())
    for reading in (choice.actions, choice.rival):
        if labels := [_label(action) for action in reading if not isinstance(action, Nothing)]:
            reply.buttons.append(Button("; ".join(labels), actions=reading))


def _label(action: Action) -> str:
    details = action.model_dump(exclude={"type", "refine", "sort"}, exclude_none=True)
    values = [
        " and ".join(value) if isinstance(value, tuple) else str(value)
        for name, value in details.items()
        if value and not name.endswith("_price")
    ]
    return f"{_LABELS[action.type]} {': '.join(values)}".strip().removesuffix(" for")
