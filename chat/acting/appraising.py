"""What a thing is worth, from what others ask and have sold."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

from django.template.defaultfilters import pluralize

from chat.acting import selling
from chat.acting.references import resolve
from chat.acting.reply import Button, Reply, refs_of
from chat.actions import Action, Appraise, Manage, Sell
from chat.language.pointers import read_pointer
from market.core.money import format_price
from market.listings.models import Listing
from market.search import is_titled
from market.selling.suggestions import SHOWN, alike_for_sale, alike_sold

ENOUGH = 3
"""With fewer prices than this, none is called typical."""


def appraise(reply: Reply, action: Appraise) -> Action:
    user, form = reply.visitor.user, selling.form_in_hand(reply)
    own = next(iter(selling.own_listings(user, reply.screen.focus[:1])), None)
    in_hand = own.title if own else (form and form.sale.title) or ""
    is_in_hand = not action.query or is_titled(action.query, in_hand)
    title = in_hand if is_in_hand else action.query
    # "I have one just like it", or "like the second".
    if not read_pointer(title).name and (like := resolve(title or "it", reply.screen).only):
        title, is_in_hand = like.title, False
    if not title:
        return reply.decline("What are you selling? Say “what should I charge for my bike?”")
    asking, sold = alike_for_sale(title, seller=user), alike_sold(title, seller=user)
    if not (asking or sold):
        reply.say(f"I saw no similar listings and no sales for “{title}” here.", as_asked=False)
        reply.say("So I can't suggest a price.")
    else:
        listings = f"{len(asking) or 'no'} similar listing{pluralize(asking)}"
        reply.say(f"For “{title}” I saw {listings} and {len(sold) or 'no'} sale{pluralize(sold)}.")
    if asking:
        reply.say(f"The {pluralize(asking, 'listing asks,listings ask')} {_range(asking)}.")
    if sold:
        reply.say(f"What sold was last listed at {_range(sold)}.")
    if seen := [*asking, *sold]:
        price = median_low(listing.price for listing in (sold if len(sold) >= ENOUGH else seen))
        typical = f"Around {format_price(price)} is typical, before condition and age."
        reply.say(typical if len(seen) >= ENOUGH else "That is little to go on.")
        use: Action = Sell(price=price, edit=True) if is_in_hand else Sell(title=title, price=price)
        if own and is_in_hand:
            use = Manage(change="price", refs=refs_of(own), amount=price)
        reply.buttons.append(Button(f"Ask {format_price(price)}", actions=(use,)))
        reply.screen = replace(reply.screen, proposed=use)
    if examples := asking[:SHOWN]:
        reply.show(examples)
        reply.screen = replace(reply.screen, shown=tuple(card.pk for card in reply.cards))
    if not (is_in_hand or reply.form):
        reply.screen = replace(reply.screen, sale=Sell(title=title), focus=(), subject="sale")
    return Appraise(query=title)


def beside_others(listing: Listing) -> str:
    """For a buyer who asks whether its price is fair."""
    if not (asking := alike_for_sale(listing.title, besides=listing.pk)):
        return ""
    similar = f"{len(asking)} similar {pluralize(asking, 'listing asks,listings ask')}"
    middle = format_price(median_low(other.price for other in asking))
    typical = f", typically {middle}" if len(asking) >= ENOUGH else ""
    return f"{similar} {_range(asking)}{typical}, though condition and age may differ."


def _range(listings: Sequence[Listing]) -> str:
    prices = sorted(listing.price for listing in listings)
    return " to ".join(dict.fromkeys(map(format_price, (prices[0], prices[-1]))))
