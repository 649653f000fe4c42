"""The actions about the site itself: selling, its policies and the visitor's own pages."""

from django.urls import reverse

from chat.acting.reply import Reply, page_url
from chat.actions import Action, Answer, Open, Sell
from market.content.policies import policy_text
from market.money import format_price

_PAGES = {"orders": "trade:orders", "listings": "market:my_listings"}


def sell(reply: Reply, action: Sell) -> Action:
    title = action.title and action.title[0].upper() + action.title[1:]
    if action.title and action.title[1:2].isupper():
        title = action.title  # "iPhone"
    url = page_url("market:sell", title=title, price=action.price)
    thing = f" for “{title}”" if title else ""
    price = "" if action.price is None else f" at {format_price(action.price)}"
    reply.say(f"Here is the listing form{thing}{price}. Nothing is published until you say so.")
    reply.open("Open the form", url)
    return action.model_copy(update={"url": url})


def answer(reply: Reply, action: Answer) -> Action:
    reply.say(policy_text(action.topic))
    return action


def open_page(reply: Reply, action: Open) -> Action:
    url = reverse(_PAGES.get(action.page, "trade:orders"))
    if action.page in _PAGES:
        reply.say(f"Here are your {action.page}.")
        reply.open(f"Your {action.page}", url)
    else:
        reply.say("This site has no inbox yet. Notes are on each order's page.", as_asked=False)
        reply.open("Your orders", url)
    return action.model_copy(update={"url": url})
