"""Buying, haggling, writing and comparing. None spends or sends: a person confirms on a page."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from django.urls import reverse

from chat.acting import searching
from chat.acting.appraising import beside_others
from chat.acting.references import Found, all_named, resolve
from chat.acting.reply import Button, Reply, quoted, refs_of, titled
from chat.actions import Action, Checkout, Compare, Message, Nothing, Offer, Search, Show
from chat.actions.buying import MAX_COMPARED
from chat.language.pointers import with_it_for
from chat.language.quantities import on_the_scale_of, reduced
from chat.language.words import capitalised
from market.core.amounts import MAX_AMOUNT
from market.core.money import format_price, plain_amount
from market.listings.comparison import comparison_url
from market.listings.models import Listing
from market.trade.services.checkout import quote_for
from market.trade.services.guards import obstacle

OneListing = Checkout | Offer | Message
MAX_DRAFT = 1000
"""Characters. The draft travels in a link."""


def check_out(reply: Reply, action: Checkout) -> Action:
    if len(action.refs) < 2:
        return act_on_one(reply, action)
    resolved = [resolve(ref, reply.screen) for ref in action.refs]
    for place, found in enumerate(resolved):
        if not found.only:
            return ask_which(reply, Checkout(refs=_settled(action.refs, resolved)), found, place)
    return _check_out_each(reply, list(dict.fromkeys(found.listings[0] for found in resolved)))


def act_on_one(reply: Reply, action: OneListing) -> Action:
    found = resolve(ref := action.refs[0] if action.refs else "it", reply.screen)
    if isinstance(action, Message):
        draft = tuple(capitalised(with_it_for(ref, sentence)) for sentence in action.draft)
        action = action.model_copy(update={"draft": draft})
    if not (listing := found.only):
        if isinstance(action, Checkout) and found.several_meant and found.listings:
            return _check_out_each(reply, found.listings)
        return ask_which(reply, action, found, 0)
    asked = reply.screen.asked if reply.screen.focus == (listing.pk,) else None
    reply.focus_on(listing)
    if refusal := _refusal(reply, action, listing):
        reply.say(refusal, as_asked=False)
        return Show(listings=(listing.pk,), url=listing.get_absolute_url(), answered=False)
    last = reply.screen.last
    if not (isinstance(last, Offer | Message) and last.listings == (listing.pk,)):
        last = None
    if isinstance(action, Message):
        draft = action.draft or (asked.for_the_seller() if asked else ())
        if isinstance(last, Message) and (action.also or not draft):
            draft = (*last.draft, *draft)
        elif "?" not in "".join(draft):  # "I'm free after 2" needs the question before it.
            draft = (*reply.unsent.get(listing.pk, ()), *draft)
        if len(" ".join(draft)) > MAX_DRAFT:
            return reply.decline("The draft can get no longer here, so type the rest on its page.")
        action = action.model_copy(update={"draft": draft})
        url = _write(reply, listing, action.draft)
    elif isinstance(action, Offer):
        # A raise is the same offer, while a new sum may be for picking it up after all.
        terms = action.terms or (last.terms if action.up and isinstance(last, Offer) else None)
        amount = _offered(action, listing, last)
        action = action.model_copy(update={"amount": amount, "terms": terms})
        url = _bargain(reply, listing, amount, terms)
    else:
        url = _buy(reply, listing)
    return action.model_copy(update={"listings": (listing.pk,), "url": url})


def _offered(action: Offer, listing: Listing, last: Action | None) -> Decimal | None:
    if action.amount is not None:
        return on_the_scale_of(listing.price, action.amount)
    if action.up and isinstance(last, Offer) and last.amount:
        return min(last.amount + action.up, MAX_AMOUNT)
    return reduced(listing.price, action.off) if action.off else None


def _refusal(reply: Reply, action: OneListing, listing: Listing) -> str | None:
    if not listing.is_for_sale:
        return f"{listing.title} is {listing.get_status_display().lower()}."
    if listing.seller_id == reply.visitor.user_id:
        return f"{listing.title} is your own listing."
    return None if isinstance(action, Message) else obstacle(listing, reply.visitor.user)


def _buy(reply: Reply, listing: Listing) -> str:
    quote, what = quote_for(listing, reply.visitor.user), titled(listing)
    if quote.offer:
        whose = "you agreed" if quote.offer.status == "accepted" else "the seller offers"
        what = f"{listing.title}, at the {format_price(quote.price)} that {whose}"
    reply.say(f"Here is the checkout for {what}. It is reserved once you confirm.")
    reply.open("Go to checkout", url := _checkout_url(listing))
    return url


def _bargain(reply: Reply, listing: Listing, amount: Decimal | None, terms: str | None) -> str:
    given = {"amount": None if amount is None else plain_amount(amount), "note": terms}
    url = reverse("trade:offer", args=[listing.pk], query={k: v for k, v in given.items() if v})
    if amount is None:
        reply.say(f"Name your price for {titled(listing)} in the form.")
        if others := beside_others(listing):
            reply.say(others)
    else:
        reply.say(f"Here is your offer of {format_price(amount)} for {titled(listing)}.")
    if terms:
        reply.say(f"Its note says: {quoted(terms)}")
    reply.say("Nothing is sent until you confirm.")
    reply.open("Go to the offer", url)
    if amount is not None and amount >= listing.price and not terms:
        reply.say("At that price you can simply buy it.")
        reply.buttons.append(Button("Buy it", _checkout_url(listing)))
    return url


def _write(reply: Reply, listing: Listing, sentences: Sequence[str]) -> str:
    draft = "Hello! " + (" ".join(sentences) or f"I am interested in “{listing.title}”.")
    url = reverse("inbox:write", args=[listing.pk], query={"draft": draft})
    reply.say(f"Here is a draft to the seller of {titled(listing)}. Check it, then send it.")
    reply.open("Go to the message", url)
    return url


def _check_out_each(reply: Reply, listings: Sequence[Listing]) -> Action:
    reply.show(listings)
    listings = [each for each in listings if not obstacle(each, reply.visitor.user)]
    if not listings:
        return reply.decline("You cannot buy any of these now.")
    reply.say("Each listing has a checkout of its own.")
    for listing in listings:
        price = format_price(quote_for(listing, reply.visitor.user).price)
        reply.buttons.append(Button(f"Buy {listing.title} ({price})", _checkout_url(listing)))
    return Checkout(listings=tuple(each.pk for each in listings), url=_checkout_url(listings[0]))


def compare(reply: Reply, action: Compare) -> Action:
    refs, listings = action.refs or ("them",), list[Listing]()
    resolved = [resolve(ref, reply.screen, comparing=True) for ref in refs]
    for place, found in enumerate(resolved):
        others = [listing for listing in found.listings if listing not in listings]
        if len(refs) == 1 and found.name and not found.several_meant:
            listings = _with_company(reply, others, found.name)
        elif found.listings and (found.several_meant or len(others) <= 1 or len(refs) == 1):
            listings += others
        else:
            unclear = replace(found, listings=others)
            return ask_which(reply, Compare(refs=_settled(refs, resolved)), unclear, place)
    if len(listings) < 2:
        return reply.decline("Name two to four listings, and I will put them side by side.")
    return side_by_side(reply, listings)


def _with_company(reply: Reply, named: list[Listing], name: str) -> list[Listing]:
    """One name in a comparison is a kind of thing, or is set against the listing in hand."""
    in_hand = resolve("it", reply.screen).listings
    if len(in_hand) == len(named) == 1 and list(in_hand) != named and len(all_named(name)) < 2:
        return [*in_hand, *named]
    return all_named(name)


def side_by_side(reply: Reply, listings: Sequence[Listing]) -> Action:
    listings = listings[:MAX_COMPARED]
    ids = tuple(listing.pk for listing in listings)
    cheapest, runner_up, *_ = sorted(listings, key=lambda listing: listing.price)
    reply.say("Here they are, side by side.")
    if cheapest.is_for_sale and (saving := runner_up.price - cheapest.price):
        reply.say(f"The cheapest, by {format_price(saving)}, is {cheapest.title}.")
    reply.focus_on_several(listings)
    reply.compared = list(ids)
    return Compare(listings=ids, url=comparison_url(ids))


def ask_which(
    reply: Reply, action: OneListing | Show | Compare, found: Found, place: int
) -> Action:
    if not found.listings:
        if not found.name:
            how = "No card here fits that" if reply.screen.shown else "Name it, or search first"
            return reply.decline(f"Which listing do you mean? {how}.")
        if action.type in ("checkout", "show"):
            return searching.search(reply, Search(query=found.name))
        reply.buttons.append(Button("Search for it", actions=(Search(query=found.name),)))
        return reply.decline(f"I can't find a listing called “{found.name}”.")
    options = found.listings[: searching.MAX_CARDS]
    if found.is_guess:
        reply.say(f"I can't find a listing called “{found.name}”.")
    reply.focus_on_several(options)
    before, after = action.refs[:place], action.refs[place + 1 :]
    reply.ask_which(
        {it: action.model_copy(update={"refs": before + refs_of(it) + after}) for it in options}
    )
    return Nothing()


def _checkout_url(listing: Listing) -> str:
    return reverse("trade:checkout", args=[listing.pk])


def _settled(refs: Sequence[str], resolved: Sequence[Found]) -> tuple[str, ...]:
    """A question replaces the screen, so what is already clear is kept by its L-ref."""
    pairs = zip(refs, resolved, strict=True)
    return tuple(refs_of(found.only)[0] if found.only else ref for ref, found in pairs)
