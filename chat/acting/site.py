"""The actions about the site itself: its policies and the visitor's own pages."""

from django.contrib.auth.models import User
from django.template.defaultfilters import pluralize
from django.urls import reverse

from chat.acting.listings import OneListing
from chat.acting.questions import stated_fact
from chat.acting.reply import Button, Reply
from chat.actions import Action, Answer, Nothing, Open
from chat.actions.state import Screen
from market.content.queries import policy_text
from market.listings.queries import listings_by_id
from market.trade.models import Offer, Role
from market.trade.queries import live_offers, offers_waiting_for
from market.watching.queries import alerts_of

_WHAT_I_DO = (
    "I can find things, compare them, take you to checkout, start a listing or restyle your "
    "page. Try “a desk under 100” or “sell my bike”."
)
_WHAT_COMES_NEXT = {
    "listing": "The seller does not see this chat: to reach them, say “tell them…”. You can also "
    "ask me about this listing, name a price to offer, or say “anything cheaper?”.",
    "comparison": "You can ask which has the most or least of something, pick one such as “number "
    "2”, or say “back to the results”.",
    "search": "You can narrow the search, say “more”, pick a card such as “number 2”, or look for "
    "something else.",
    "sale": "Tell me what to add or change, such as “make it 80”. Nothing is published unless you "
    "do that on the form, so to give it up, just leave it.",
}
_WHAT_I_RESTYLE = (
    "I can't change that. I can set dark or light mode, a background colour or gradient, the "
    "colour of the buttons and the size of all text, reword the logo, headline and tagline, and "
    "hide the banner, categories, photos or footer."
)
_PAGES = {
    "orders": ("trade:orders", "Here are your orders."),
    "inbox": ("inbox:list", "Here is your inbox."),
    "listings": ("market:my_listings", "Here are your listings."),
    "offers": ("trade:offers", "Here are the offers that you have made and received."),
    "alerts": ("watching:alerts", "Here are your alerts."),
    "favourites": ("watching:favourites", "Here are your favourites."),
}


def what_i_do(screen: Screen) -> str:
    last = screen.last if screen.subject == "listing" else None
    if isinstance(last, OneListing) and last.listings == screen.focus:
        return "Nothing reaches the seller unless you confirm it on its page."
    is_empty = screen.subject == "search" and not screen.shown
    return _WHAT_I_DO if is_empty else _WHAT_COMES_NEXT.get(screen.subject, _WHAT_I_DO)


def nothing(reply: Reply, action: Nothing) -> Action:
    if action.about == "look":
        reply.say(_WHAT_I_RESTYLE, as_asked=False)
    return action


def answer(reply: Reply, action: Answer) -> Action:
    reply.give_help(policy_text(action.topic))
    if action.topic == "safety" and reply.screen.subject == "listing":
        for listing in listings_by_id(reply.screen.focus[:1]):
            reply.say(stated_fact("seller", listing) or "")
    return action


def open_page(reply: Reply, action: Open) -> Action:
    name, sentence = _PAGES[action.page]
    url, user = reverse(name), reply.visitor.user
    if user and action.page == "offers":
        _count_offers(reply, user)
    elif user and action.page == "alerts":
        new = alerts_of(user).filter(is_seen=False).count()
        sentence = f"Here are your alerts: {new or 'none'} {'are' if new > 1 else 'is'} new."
    reply.say(sentence if user else f"Sign in to see your {action.page}.")
    reply.open(f"Your {action.page}", url)
    if action.page == "alerts":
        reply.buttons.append(Button("Your saved searches", reverse("watching:searches")))
    return action.model_copy(update={"url": url})


def _count_offers(reply: Reply, user: User) -> None:
    waiting = offers_waiting_for(user)
    received, answered = (
        waiting.filter(**{who: user}).count() for who in ("listing__seller", "buyer")
    )
    made = live_offers().filter(buyer=user, made_by=Role.BUYER, status=Offer.Status.PENDING).count()
    offers = f"{received or 'No'} offer{pluralize(received)}"
    reply.say(f"{offers} on your listings {pluralize(received, 'waits,wait')} for your answer.")
    if answered:
        reply.say(f"{answered} of your own {pluralize(answered, 'has,have')} been answered.")
    if made:
        reply.say(f"{made} of your own {pluralize(made, 'waits,wait')} for the seller.")
