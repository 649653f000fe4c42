"""Filling in the listing form. Only the seller publishes or saves it, on its own page."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.text import get_text_list

from chat.acting.reply import Button, Reply, SaleForm, quoted
from chat.actions import Action, Sell
from chat.language.corrections import corrected_clause, corrected_title, same_but_for_a_number
from chat.language.spans import find_span
from chat.language.words import capitalised, keywords
from market.core.money import format_price, plain_amount
from market.listings.models import MAX_PLACE, MAX_TITLE, Listing
from market.listings.queries import listings_of
from market.listings.services import EDITABLE, obstacle

MAX_LINK = 3500
"""Web servers refuse a request line of about 4,000 bytes."""
_SINGLE = {"title", "price", "condition", "place", "ships", "shipping_price"}


def sell(reply: Reply, action: Sell) -> Action:
    form = form_in_hand(reply)
    if action.edit and not form and (listing := _own_in_focus(reply)):
        if listing.status not in EDITABLE:
            return reply.decline(obstacle(listing))
        form = SaleForm(sale_of(listing), listing)
    if form and (action.edit or _is_for(form, action, reply)):
        return _change(reply, form, action)
    if action.edit and not action.title:
        reply.buttons.append(Button("Your listings", reverse("market:my_listings")))
        reply.say("No listing form is open. To change a listing of yours, name it or open it.")
        return reply.decline("To start a new one, say “sell my bike”.")
    return _start(reply, action)


def take_back(reply: Reply) -> Action:
    """Undoes the chat's last change to the form, and nothing that was typed there since."""
    if not ((form := form_in_hand(reply)) and reply.screen.edited):
        return reply.decline("I have no change to take back. Tell me what the form should say.")
    sale, after = reply.screen.edited
    now = {name: getattr(form.sale, name) for name in _SINGLE}
    typed = {name: value for name, value in now.items() if value != getattr(after, name)}
    sale, after = sale.model_copy(update=typed), after.model_copy(update=typed)
    url = _link(reply, form := replace(form, sale=sale), Sell())
    reply.say(f"I took that back. The form has {_described(sale) or 'nothing yet'}.")
    _show(reply, form, _fields_back(_fields(sale), _fields(after)), url)
    reply.screen = replace(reply.screen, edited=None)
    return sale.model_copy(update={"url": url})


def _fields_back(before: dict[str, str], after: dict[str, str]) -> dict[str, str]:
    old, new = (each.pop("description", "").splitlines() for each in (before, after))
    back = {k: before.get(k, "") for k in before | after if before.get(k) != after.get(k)}
    added, lost = [it for it in new if it not in old], [it for it in old if it not in new]
    if added:
        right = [*lost, *[""] * len(added)][: len(added)]
        back |= {"wrong_words": "\n".join(added), "right_words": "\n".join(right)}
    return back | ({"description": "\n".join(lost[len(added) :])} if lost[len(added) :] else {})


def form_in_hand(reply: Reply) -> SaleForm | None:
    """The form on their page, or else the last that the chat filled in."""
    return reply.form or (SaleForm(reply.screen.sale) if reply.screen.sale else None)


def sale_of(listing: Listing) -> Sell:
    """Without the description, which the listing's form has already."""
    return Sell.model_validate(
        {
            "title": listing.title,
            "price": listing.price,
            "condition": listing.condition or None,
            "place": listing.pickup_place or None,
            "ships": listing.ships or None,
            "shipping_price": listing.shipping_price,
        }
    )


def own_listings(user: User | None, ids: Iterable[int]) -> list[Listing]:
    return list(listings_of(user).filter(pk__in=list(ids))) if user else []


def _own_in_focus(reply: Reply) -> Listing | None:
    own = own_listings(reply.visitor.user, reply.screen.focus)
    return own[0] if len(own) == len(reply.screen.focus) == 1 else None


def _is_for(form: SaleForm, action: Sell, reply: Reply) -> bool:
    """Whether a `sell` goes on with this form: "my bike" is the Trek bike, and no bike helmet."""
    if not (form.is_open or reply.screen.subject == "sale"):
        return not action.title
    old, new = keywords(form.sale.title or ""), keywords(action.title or "")
    if not (old and new):
        return not (form.sale.title and action.title) or form.sale.title == action.title
    # Two things in one message are two listings, however alike.
    if any(isinstance(done, Sell) for done in reply.actions):
        return False
    return old[-1] == new[-1] and (set(old) <= set(new) or set(new) <= set(old))


def _start(reply: Reply, action: Sell) -> Action:
    form = SaleForm(_merged(Sell(), action))
    url, title = _link(reply, form, action), _title(form.sale)
    thing = f" for “{title}”" if title else ""
    if reply.form:
        kept = reply.form.sale.title
        reply.say(f"I left your form for “{kept}” as it is. The link opens another{thing}.")
        reply.buttons.append(Button(f"Open a form{thing}", url))
        instead = action.model_copy(update={"edit": True, "foreign": None})
        reply.buttons.append(Button(f"Change this form to “{title}”", actions=(instead,)))
    else:
        price = "" if action.price is None else f" at {format_price(action.price)}"
        rest = _described(action.model_copy(update={"title": None, "price": None}))
        reply.say(f"Here is the listing form{thing}{price}{rest and f', with {rest}'}.")
        reply.say("Nothing is published until you press Publish.")
        is_second = any(isinstance(done, Sell) for done in reply.actions)
        reply.open(f"Open the form{thing if is_second else ''}", url)
        if not is_second:
            _hold(reply, form)
            reply.screen = replace(reply.screen, edited=None)
    _ask_what_lacks(reply, form.sale, action)
    return form.sale.model_copy(update={"url": url})


def _change(reply: Reply, form: SaleForm, action: Sell) -> Action:
    wrong, right, reworded = action.loses or "", action.gains or "", None
    before = form.sale
    if len(action.notes) == 1 and not (wrong or right or action.title):
        old = same_but_for_a_number(action.notes[0], "\n".join(before.notes))
        if old and keywords(old) != keywords(action.notes[0]):
            wrong, right, action = old, action.notes[0], action.model_copy(update={"notes": ()})
    if not action.edit and set(keywords(action.title or "")) < set(keywords(form.sale.title or "")):
        action = action.model_copy(update={"title": None})
    elif not action.title and (reworded := _reworded(reply, form, wrong, right)):
        form = reworded
    elif not action.title:
        title = corrected_title(form.sale.title or "", wrong, right)
        action = action.model_copy(update={"title": title})
    written = " ".join(form.sale.notes).casefold().splitlines()
    known = {*written, *(note.casefold() for note in form.sale.notes)}
    notes = tuple(n for n in action.notes if not {n.casefold(), _sentence(n).casefold()} & known)
    action = action.model_copy(update={"notes": notes})
    form = replace(form, sale=_merged(form.sale, action))
    url = _link(reply, form, action)
    if changes := _described(action):
        reply.say(f"The form now has {changes}.")
        is_live = form.listing and not form.listing.is_draft
        until = "changes until you save it" if is_live else "is published until you press Publish"
        reply.say(f"Nothing {until}.")
    elif not (action.foreign or action.ships or reworded):
        reply.say("Publishing, photos and the category are on the form itself.", as_asked=False)
        reply.say(f"The form has {_described(form.sale) or 'nothing yet'}.")
        lacking = [n for n in ("price", "condition", "place") if getattr(before, n) is None]
        if lacking:
            reply.say(f"It has no {get_text_list(list(lacking), 'or')} yet.")
        reply.say("Tell me what to change, such as “make it 80”.")
    _show(reply, form, _fields(action), url)
    if form.sale != before:
        reply.screen = replace(reply.screen, edited=(before, form.sale))
    _ask_what_lacks(reply, form.sale, action)
    return form.sale.model_copy(update={"url": url})


def _show(reply: Reply, form: SaleForm, changes: dict[str, str], url: str) -> None:
    if form.is_open:
        reply.form = form
        reply.fill(changes)
        reply.go_to = reply.go_to or url
    else:
        reply.open("Open the form", url)
    _hold(reply, form)


def _reworded(reply: Reply, form: SaleForm, wrong: str, right: str) -> SaleForm | None:
    """With the description corrected, if the wrong words stand there and not in the title."""
    text = "\n".join(form.sale.notes)
    if find_span(wrong, form.sale.title or "") or not (
        clause := corrected_clause(text, wrong, right)
    ):
        return None
    old, new = clause
    words = quoted((new or old).strip(" ,;."))
    reply.say(f"The description {'now' if new else 'no longer'} says {words}.")
    if form.is_open:
        reply.fill({"wrong_words": old, "right_words": new})
    notes = (line.strip(" ,;") for line in text.replace(old, new, 1).splitlines())
    return replace(form, sale=form.sale.model_copy(update={"notes": tuple(filter(None, notes))}))


def _hold(reply: Reply, form: SaleForm) -> None:
    if form.listing and not form.is_open:
        reply.focus_on(form.listing)
    else:
        reply.screen = replace(reply.screen, sale=form.sale, focus=(), subject="sale")


def _merged(sale: Sell, action: Sell) -> Sell:
    given = {name: getattr(action, name) for name in _SINGLE if getattr(action, name) is not None}
    if action.shipping_price is not None:
        given["ships"] = True
    elif action.ships is False:
        given["shipping_price"] = None
    return sale.model_copy(update=given | {"notes": (*sale.notes, *action.notes)})


def _fields(sale: Sell) -> dict[str, str]:
    """By the form's own names. The description is what to add to it."""
    values: dict[str, str | Decimal | None] = {
        "title": _title(sale) or None,
        "price": sale.price,
        "condition": sale.condition,
        "pickup_place": sale.place and sale.place[:MAX_PLACE],
        "shipping_price": sale.shipping_price,
        "description": "\n".join(map(_sentence, sale.notes)) or None,
    }
    if sale.ships is False and sale.shipping_price is None:
        values["shipping_price"] = ""
    return {
        name: plain_amount(value) if isinstance(value, Decimal) else value
        for name, value in values.items()
        if value is not None
    }


def _link(reply: Reply, form: SaleForm, action: Sell) -> str:
    """The form's address with everything filled in, for whoever does not have it open."""
    sale, saved = form.sale, _fields(sale_of(form.listing)) if form.listing else {}
    path = (
        reverse("market:edit", args=[form.listing.pk]) if form.listing else reverse("market:sell")
    )
    while True:
        query = urlencode({k: v for k, v in _fields(sale).items() if v != saved.get(k, "")})
        if len(query) <= MAX_LINK or not sale.notes:
            break
        sale = sale.model_copy(update={"notes": sale.notes[:-1]})
    if action.notes and sale.notes != form.sale.notes and not form.is_open:
        reply.say("The description is too long for a link, so type the rest there.", as_asked=False)
    if len(action.title or "") > MAX_TITLE:
        reply.say(f"A title can have {MAX_TITLE} characters, so I cut it.", as_asked=False)
    return f"{path}?{query}" if query else path


def _described(action: Sell) -> str:
    shipping = action.shipping_price
    parts = (
        action.title and f"the title “{_title(action)}”",
        action.price is not None and f"a price of {format_price(action.price)}",
        action.condition and f"the condition “{Listing.Condition(action.condition).label.lower()}”",
        action.place and f"pickup in {action.place}",
        shipping is not None
        and (f"shipping for {format_price(shipping)}" if shipping else "free shipping"),
        shipping is None and action.ships is False and "no shipping",
        action.notes and f"{quoted('; '.join(action.notes))} in the description",
    )
    return get_text_list([part for part in parts if part], "and")


def _ask_what_lacks(reply: Reply, sale: Sell, action: Sell) -> None:
    if not sale.title:
        reply.say("It has no title yet: what are you selling?")
    if action.ships and not action.foreign:
        if sale.shipping_price is None:
            # A bare number would be taken for the price.
            reply.say("Say what shipping costs, such as “shipping 10”.", as_asked=False)
            reply.say("Until then, it is pickup only.")
        elif action.shipping_price is None:
            reply.say(f"Shipping stays at {format_price(sale.shipping_price)}.")


def _title(sale: Sell) -> str:
    return capitalised(sale.title or "")[:MAX_TITLE]


def _sentence(note: str) -> str:
    return capitalised(note) + ("." if note[-1:].isalnum() else "")
