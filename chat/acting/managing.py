"""Changing a listing of their own. It leads to a page that states the change, to confirm it."""

from decimal import Decimal

from django.contrib.auth.models import User
from django.urls import reverse

from chat.acting import selling
from chat.acting.references import resolve
from chat.acting.reply import MAX_CHOICES, Button, Reply, SaleForm, refs_of
from chat.actions import Action, Manage, Nothing, Sell, listing_ref
from chat.language.pointers import read_pointer
from chat.language.quantities import reduced
from chat.language.words import keywords
from market.content.queries import site_settings
from market.core.money import format_price, plain_amount
from market.listings.models import Listing
from market.listings.queries import listings_of
from market.listings.services import EDITABLE, MOVES, obstacle
from market.search import Search, best_named, is_titled, search_listings
from market.selling.expiry import expiry_of

_CANDIDATES = 100
_MOVES = {
    "sold": (MOVES["mark_sold"], "mark {} as sold"),
    "remove": (MOVES["withdraw"], "take {} down"),
    "relist": (MOVES["relist"], "put {} back on sale"),
}


def manage(reply: Reply, action: Manage) -> Action:
    ref, user = action.refs[0] if action.refs else "it", reply.visitor.user
    form = selling.form_in_hand(reply)
    if form and _names_the_form(ref, form, reply):
        if action.change == "price":
            price = _new_price(reply, form.sale.price, action)
            return Nothing() if price is None else selling.sell(reply, Sell(price=price, edit=True))
        if form.listing:
            return _confirm(reply, form.listing, action)
        # An older listing may have the same name.
        if not (user and read_pointer(ref).name):
            return reply.decline("That one is not published yet: it is only in the form.")
    if user is None:
        reply.buttons.append(Button("Sign in", reverse("market:my_listings")))
        return reply.decline("Sign in to change a listing of your own.")
    if name := "" if listing_ref(ref) else read_pointer(ref).name:
        own, is_clear = _by_name(name, user)
        lacking = f"I can't find a listing of yours called “{name}”."
    else:
        own, lacking = _pointed_at(ref, reply, user)
        is_clear = True
    own = [listing for listing in own if not _refusal(listing, action)] or own
    if len(own) == 1 and is_clear:
        return _confirm(reply, own[0], action)
    options = {
        listing: action.model_copy(update={"refs": refs_of(listing), "foreign": None})
        for listing in own[:MAX_CHOICES]
    }
    if options:
        reply.ask_which(options, _label)
    reply.buttons.append(Button("Your listings", reverse("market:my_listings")))
    return Nothing() if options else reply.decline(lacking)


def _names_the_form(ref: str, form: SaleForm, reply: Reply) -> bool:
    if number := listing_ref(ref):
        return form.listing is not None and form.listing.pk == number
    pointer = read_pointer(ref)
    if pointer.name:
        return is_titled(pointer.name, form.sale.title or "")
    own_in_focus = selling.own_listings(reply.visitor.user, reply.screen.focus)
    return not (own_in_focus or pointer.places or pointer.price)


def _pointed_at(ref: str, reply: Reply, user: User) -> tuple[list[Listing], str]:
    """`resolve` knows only what is public, and they may mean a draft or a withdrawn listing."""
    number = listing_ref(ref)
    ids = [number] if number else [listing.pk for listing in resolve(ref, reply.screen).listings]
    if ref == "it" and reply.screen.focus:
        ids = list(reply.screen.focus)
    lacking = "You can change only your own listings." if ids else "Which listing? Name it."
    return selling.own_listings(user, ids), lacking


def _by_name(name: str, user: User) -> tuple[list[Listing], bool]:
    """The best fits, and whether they fit the whole name."""
    own, words = listings_of(user), keywords(name)
    groups = (own, *(own.filter(title__icontains=word) for word in words[:5]))
    candidates = list(dict.fromkeys(each for group in groups for each in group[:_CANDIDATES]))
    # "The shelf" is the bookshelf.
    spelt = [each for each in candidates if all(word in each.title.casefold() for word in words)]
    best = best_named(name, candidates) or (spelt if words else [])
    results = search_listings(Search(query=name))
    fitting = (e in spelt or e.pk in results or is_titled(name, e.title) for e in best)
    return best, all(fitting)


def _confirm(reply: Reply, listing: Listing, action: Manage) -> Action:
    reply.focus_on(listing)
    if refusal := _refusal(listing, action):
        return reply.decline(refusal)
    title, url = f"“{listing.title}”", reverse("market:change", args=[listing.pk])
    if action.change == "price":
        old: Decimal | None = listing.price
        if (price := _new_price(reply, old, action)) is None:
            return Nothing()
        if price == old:
            return reply.decline(f"{title} is at {format_price(price)} already.")
        action = action.model_copy(update={"amount": price})
        url += f"?price={plain_amount(price)}"
        was = "" if old is None else f" from {format_price(old)}"
        change = f"change the price of {title}{was} to {format_price(price)}"
    elif listing.is_draft and action.change == "remove":
        url, change = reverse("market:delete", args=[listing.pk]), f"delete the draft {title}"
    else:
        move, phrase = _MOVES[action.change]
        if action.change == "relist" and listing.is_for_sale:
            phrase = "renew {}"
        url, change = f"{url}?move={move.name}", phrase.format(title)
    reply.say(f"Confirm to {change}. Nothing changes until you do.")
    reply.open("Go to the confirmation", url)
    return action.model_copy(update={"listings": (listing.pk,), "url": url})


def _refusal(listing: Listing, action: Manage) -> str:
    if action.change == "price":
        return "" if listing.status in EDITABLE else obstacle(listing)
    move, _ = _MOVES[action.change]
    if action.change == "relist" and expiry_of(listing, site_settings()):
        return ""
    if listing.status == move.target:
        return f"“{listing.title}” is {listing.get_status_display().lower()} already."
    if listing.status in move.sources or (listing.is_draft and action.change == "remove"):
        return ""
    return obstacle(listing)


def _new_price(reply: Reply, old: Decimal | None, action: Manage) -> Decimal | None:
    if action.amount is not None:
        return action.amount
    if action.off and old is not None:
        if (price := reduced(old, action.off)) is not None:
            return price
        reply.say(f"I can't take “{action.off}” off {format_price(old)}.")
    if not action.foreign:
        reply.say("What should the new price be?", as_asked=False)
    return None


def _label(listing: Listing) -> str:
    facts = (
        "" if listing.is_draft else format_price(listing.price),
        "" if listing.is_for_sale else listing.get_status_display().lower(),
    )
    return f"{listing.title} ({', '.join(filter(None, facts))})"
