"""Answering an offer. It leads to the offer that waits for that answer, and is confirmed there."""

from dataclasses import replace

from django.urls import reverse

from chat import actions
from chat.acting import listings
from chat.acting.reply import MAX_CHOICES, Button, Reply
from chat.actions import Action, Nothing, Respond, listing_ref
from chat.language.pointers import at_places, read_pointer
from chat.language.words import keywords
from market.core.money import format_price, plain_amount
from market.trade.models import Offer
from market.trade.queries import live_offers, offers_of
from market.trade.services.offers import answers_for, role_in


def respond(reply: Reply, action: Respond) -> Action:
    offers = _open_to(action, reply)
    meant = _meant(offers, action, reply)
    if not meant and action.response == "counter" and (reply.screen.shown or reply.screen.focus):
        return listings.act_on_one(reply, actions.Offer(refs=action.refs, amount=action.amount))
    if len(meant) == 1:
        (offer,), url = meant, _url(meant[0], action)
        reply.say(f"Here is the offer of {_label(offer)}. You {action.response} it on its page.")
        reply.open("Go to the offer", url)
        reply.show([offer.listing] if offer.listing.is_public else [])
        return action.model_copy(update={"listings": (offer.listing_id,), "url": url})
    if offers:
        reply.say("Which offer do you mean?", as_asked=False)
        options = (meant or offers)[:MAX_CHOICES]
        reply.buttons += [Button(_label(offer), _url(offer, action)) for offer in options]
        waiting = action if meant else action.model_copy(update={"refs": ()})
        reply.wait_on({offer.listing: waiting for offer in options})
        reply.screen = replace(reply.screen, subject="choice")
    else:
        lacking = "You have no offer" if reply.visitor.user else "Sign in to see any offer"
        reply.say(f"{lacking} to {action.response}.", as_asked=False)
        if action.response == "accept" and reply.screen.subject == "listing":
            refs = tuple(f"L{pk}" for pk in reply.screen.focus)
            reply.buttons.append(Button("Buy it", actions=(actions.Checkout(refs=refs),)))
            reply.buttons.append(Button("Make an offer", actions=(actions.Offer(refs=refs),)))
    reply.buttons.append(Button("Your offers", reverse("trade:offers")))
    return Nothing()


def _open_to(action: Respond, reply: Reply) -> list[Offer]:
    if (user := reply.visitor.user) is None or not user.is_active:
        return []
    live = offers_of(user).filter(pk__in=live_offers()).order_by("-id")
    return [offer for offer in live if action.response in answers_for(offer, role_in(offer, user))]


def _meant(offers: list[Offer], action: Respond, reply: Reply) -> list[Offer]:
    if ids := {pk for ref in action.refs if (pk := listing_ref(ref))}:
        return [offer for offer in offers if offer.listing_id in ids]
    said = [ref if ref.isdigit() else read_pointer(ref).name for ref in action.refs]
    # Offers have an order only as the buttons of "Which offer do you mean?".
    is_asked = action.refs and reply.screen.subject == "choice"
    places = read_pointer(action.refs[-1]).places if is_asked else ()
    if named := set(keywords(" ".join(said[:-1] if places else said))) - {"offer", "counter"}:
        offers = [offer for offer in offers if named <= set(keywords(_label(offer)))]
    else:
        offers = [offer for offer in offers if offer.listing_id in reply.screen.focus] or offers
    return at_places(places, offers[:MAX_CHOICES]) if places else offers


def _label(offer: Offer) -> str:
    maker = offer.buyer if offer.made_by == "buyer" else offer.listing.seller
    return f"{format_price(offer.amount)} for {offer.listing.title}, from {maker.username}"


def _url(offer: Offer, action: Respond) -> str:
    query = "" if action.amount is None else f"?amount={plain_amount(action.amount)}"
    return offer.get_absolute_url() + query
