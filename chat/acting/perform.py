"""Carrying out what a tier chose, or asking first when it was unsure."""

import re
from dataclasses import replace
from typing import Literal, assert_never

from django.conf import settings

from chat import actions
from chat.acting import (
    appraising,
    listings,
    managing,
    offers,
    picking,
    questions,
    searching,
    selling,
    site,
    styling,
)
from chat.acting.reply import Button, Reply
from chat.actions import MAX_ACTIONS, Action, Nothing, Sell
from chat.tiers import Choice

REMEMBERED_CARDS = 24


def perform(reply: Reply, choice: Choice) -> None:
    if choice.rival not in ((), choice.actions) and not _are_alike(*choice.actions, *choice.rival):
        _ask_to_pick(reply, choice)
        return
    before, wanted = reply.screen, picking.answered(reply, choice.actions)
    for action in wanted[:MAX_ACTIONS]:
        _perform(reply, action)
    earlier = dict.fromkeys((*before.focus, *before.shown, *before.earlier))
    reply.screen = replace(reply.screen, earlier=tuple(earlier)[:REMEMBERED_CARDS])
    if left := wanted[MAX_ACTIONS:]:
        labels = "; ".join(action.describe() for action in left)
        reply.say(f"I do {MAX_ACTIONS} things at a time, so I left: {labels}.", as_asked=False)
        reply.buttons += [Button(action.describe(), actions=(action,)) for action in left]
    # A model's own sentence is kept only where it cannot contradict the cards.
    if choice.remark and reply.as_asked and not (reply.cards and re.search(r"\d", choice.remark)):
        reply.say(choice.remark)
    if not reply.sentences:
        reply.say(site.what_i_do(reply.screen))


def _perform(reply: Reply, action: Action) -> None:
    go_to = reply.go_to
    reply.actions.append(done := _handle(reply, action))
    if not (done.harmless or isinstance(done, actions.Open)):
        reply.screen = replace(reply.screen, last=done)
    if action.foreign:
        currency = settings.PARLEY_CURRENCY
        reply.say(f"Prices here are in {currency}, so I left out “{action.foreign}”.")
        reply.say(f"How much is that in {currency}?", as_asked=False)
        reply.go_to = go_to


def _handle(reply: Reply, action: Action) -> Action:
    match action:
        case actions.Search(more=True) if size := _resized(reply):
            return styling.restyle(reply, actions.Theme(text_size=size))
        case actions.Search():
            return searching.search(reply, action)
        case actions.Watch():
            return searching.watch(reply, action)
        case actions.Show():
            return questions.show(reply, action)
        case actions.Compare():
            return listings.compare(reply, action)
        case actions.Checkout():
            return listings.check_out(reply, action)
        case actions.Offer() | actions.Message():
            return listings.act_on_one(reply, action)
        case actions.Respond():
            return offers.respond(reply, action)
        case actions.Sell():
            return selling.sell(reply, action)
        case actions.Manage():
            return managing.manage(reply, action)
        case actions.Appraise():
            return appraising.appraise(reply, action)
        case actions.Theme() | actions.Text() | actions.Hide() | actions.Unhide():
            return styling.restyle(reply, action)
        case actions.Undo(part=None) if isinstance(reply.screen.last, Sell):
            return selling.take_back(reply)
        case actions.Undo() | actions.Redo() | actions.Reset():
            return styling.take_back(reply, action)
        case actions.Answer():
            return site.answer(reply, action)
        case actions.Open():
            return site.open_page(reply, action)
        case Nothing():
            return site.nothing(reply, action)
        case actions.Pick():
            raise AssertionError("`picking` has replaced it.")
        case _:
            assert_never(action)


def _resized(reply: Reply) -> Literal["larger", "smaller"] | None:
    """After "larger text", "more" is no request for cards."""
    last, subject = reply.screen.last, reply.screen.subject
    return last.text_size if subject == "look" and isinstance(last, actions.Theme) else None


def _are_alike(*readings: Action) -> bool:
    """Either way they want the look taken back, or agree with their form."""
    agreeing = (actions.Pick(refs=("it",)), Sell(edit=True))
    is_back = all(isinstance(each, actions.Undo | actions.Reset) for each in readings)
    return is_back or all(each in agreeing for each in readings)


def _ask_to_pick(reply: Reply, choice: Choice) -> None:
    reply.say("I'm not sure what you meant. Pick one, or say it another way.", as_asked=False)
    reply.actions.append(Nothing())
    for reading in (choice.actions, choice.rival):
        if labels := [action.describe() for action in reading if not isinstance(action, Nothing)]:
            reply.buttons.append(Button("; ".join(labels), actions=reading))
