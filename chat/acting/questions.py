"""Showing a listing, and answering from its own fields and words and from nothing else."""

from collections.abc import Sequence
from dataclasses import replace

from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.timezone import localdate

from chat.acting import listings
from chat.acting.appraising import beside_others
from chat.acting.references import resolve
from chat.acting.reply import Button, Reply, quoted, refs_of, titled
from chat.actions import Action, Message, Offer, Show
from chat.actions.buying import Fact
from chat.answering.fields import asked_fact
from chat.answering.passages import answering_passages, on_delivery
from chat.answering.quantities import MEASURED, measure, ranked
from chat.language.pointers import with_it_for
from market.core.money import format_price
from market.listings.models import Listing
from market.search import as_meant
from market.trade.queries import rating_of


def show(reply: Reply, action: Show) -> Action:
    if action.again:
        action = (reply.screen.asked or Show()).model_copy(update={"refs": action.refs})
    elif action.refs:
        question = with_it_for(action.refs[0], action.question)
        action = action.model_copy(update={"question": question})
    done = _show(reply, action)
    if isinstance(done, Show) and action.question:
        reply.screen = replace(reply.screen, asked=action)
    return done


def _show(reply: Reply, action: Show) -> Action:
    ref = action.refs[0] if action.refs else "it"
    found = resolve(
        ref, reply.screen, comparing=bool(action.rank) or reply.screen.subject == "search"
    )
    is_question = bool(action.question or action.facts or action.rank)
    if len(found.listings) == 1 and not (
        action.rank and measure(action.measure, found.listings[0])
    ):
        return _about_one(reply, action, found.listings[0], is_question)
    if found.listings and is_question and (found.several_meant or found.only or not found.name):
        return (_ranked if action.rank else _about_each)(reply, action, found.listings)
    if found.listings and found.several_meant:
        return listings.side_by_side(reply, found.listings)
    return listings.ask_which(reply, action, found, 0)


def _about_one(reply: Reply, action: Show, listing: Listing, is_question: bool) -> Action:
    is_another_question = is_question and reply.screen.asked and reply.screen.focus == (listing.pk,)
    reply.focus_on(listing)
    reply.say(f"{titled(listing)}.")
    if not listing.is_for_sale and "available" not in action.facts:
        reply.say(stated_fact("available", listing) or "", as_asked=False)
    answer, answered = _answer(action, listing) if is_question else ("", True)
    if answer:
        reply.say(answer)
    if not (answered or "worth" in action.facts):
        reply.say("The listing does not say" + (" the rest." if answer else "."), as_asked=False)
    if listing.description and not (answer or is_another_question):
        reply.say(f"The seller writes: {quoted(listing.description)}")
    if listing.is_for_sale and listing.seller_id != reply.visitor.user_id:
        reply.buttons.append(Button("Buy it", reverse("trade:checkout", args=[listing.pk])))
        asking = _passed_on(action, listing, reply.unsent.get(listing.pk, ()))
        # A quote may miss the point, and then the seller is one tap away.
        if not (answered and action.facts):
            reply.buttons.append(Button("Ask the seller", actions=(asking,)))
        if "worth" in action.facts:
            reply.say("You can ask the seller, or make an offer. Shall I open the offer form?")
            reply.wait_on({listing: Offer(refs=refs_of(listing))})
        elif not answered:
            earlier = " I would add what you asked before." if len(asking.draft) > 1 else ""
            reply.say(f"Shall I ask the seller?{earlier}")
            reply.wait_on({listing: asking})
    return _done(action, [listing], answered)


def _about_each(reply: Reply, action: Show, several: Sequence[Listing]) -> Action:
    answers = {listing: _answer(action, listing)[0] for listing in several}
    for listing, answer in answers.items():
        if answer:
            reply.say(f"{listing.title}: {answer}")
    _name_the_silent(reply, action, [it for it in several if not answers[it]], len(several))
    answering = [listing for listing in several if answers[listing]]
    # "Which has a lock?" is then settled, and "it" is that card.
    if len(answering) == 1 and not action.facts and reply.screen.subject == "search":
        several, reply.screen = answering, replace(reply.screen, focus=(answering[0].pk,))
    reply.show(several)
    return _done(action, several, bool(answering))


def _ranked(reply: Reply, action: Show, several: Sequence[Listing]) -> Action:
    if not (stated := ranked(action.measure, several, most=action.rank == "most")):
        return _about_each(reply, action, several)
    best, *others = stated
    link = "from" if stated[best].measures == "year" else "with"
    reply.say(f"{titled(best)}, {link} {stated[best].text}.")
    if others:
        reply.say(f"Then: {'; '.join(f'{it.title}, {stated[it].text}' for it in others)}.")
    _name_the_silent(reply, action, [it for it in several if it not in stated], len(several))
    reply.focus_on(best)
    return _done(action, [best], True)


def _name_the_silent(reply: Reply, action: Show, silent: list[Listing], total: int) -> None:
    options = {listing: _passed_on(action, listing) for listing in silent}
    if len(silent) == total:
        reply.say("These listings do not say. Shall I ask a seller?", as_asked=False)
        reply.wait_on(options)
    elif silent:
        reply.say(f"Not said for: {'; '.join(listing.title for listing in silent)}.")
    reply.buttons += [Button(f"Ask about {it.title}", actions=(options[it],)) for it in silent]


def _passed_on(action: Show, listing: Listing, earlier: Sequence[str] = ()) -> Message:
    own = action.for_the_seller()
    draft = tuple(dict.fromkeys((*earlier, *own)))
    fits = len(" ".join(draft)) <= listings.MAX_DRAFT
    return Message(refs=refs_of(listing), draft=draft if fits else own)


def _done(action: Show, shown: Sequence[Listing], answered: bool) -> Action:
    url = shown[0].get_absolute_url() if len(shown) == 1 else None
    ids = tuple(listing.pk for listing in shown)
    return action.model_copy(update={"listings": ids, "url": url, "answered": answered})


def _answer(action: Show, listing: Listing) -> tuple[str, bool]:
    """What the listing says to the question, and whether that is all that was asked."""
    facts = [stated_fact(fact, listing) for fact in dict.fromkeys(action.facts)]
    sentences, answered = [fact for fact in facts if fact], bool(facts) and all(facts)
    if "worth" in action.facts:  # Other listings' prices are not this seller's answer.
        return " ".join(sentences), False
    # An imported advert has no shipping price, though its text may offer delivery.
    if answered and ("shipping" not in action.facts or listing.ships):
        return " ".join(sentences), True
    question = as_meant(action.question, f"{listing.title} {listing.description} {MEASURED}")
    field, is_all = asked_fact(question, listing)
    # A value that was only read from the text gives way to the seller's own sentence.
    is_settled = field and field.is_given and is_all
    passages = [] if is_settled else answering_passages(question, listing)
    if "shipping" in action.facts and not listing.ships:
        passages = passages or on_delivery(listing)
    if field and (field.is_given or (is_all and not passages)):
        sentences.append(f"{field.attribute.name}: {field.text}.")
        answered = is_all and all(facts)
    if passages:
        return " ".join([*sentences, f"The listing says: “{'” and “'.join(passages)}”"]), True
    return " ".join(sentences), answered


def stated_fact(fact: Fact, listing: Listing) -> str | None:
    match fact:
        case "price":
            return f"The price is {format_price(listing.price)}."
        case "place":
            return f"Pickup is in {listing.pickup_place}." if listing.pickup_place else None
        case "shipping":
            if listing.shipping_price is None:
                return "It is listed for pickup only."
            cost = format_price(listing.shipping_price) if listing.shipping_price else "free"
            return f"The seller ships it for {cost}."
        case "condition":
            grade = listing.get_condition_display().lower()
            return f"Its condition is listed as “{grade}”." if grade else None
        case "available":
            if not listing.is_for_sale:
                return f"It is {listing.get_status_display().lower()}."
            day = date_format(localdate(listing.published_at), "j M Y")
            return f"It is still for sale, and was listed on {day}."
        case "worth":
            return beside_others(listing) or "I saw no similar listings here to judge its price by."
        case "seller":
            rating = rating_of(listing.seller)
            reviews = f"{rating.count} review{pluralize(rating.count)}"
            rated = f", averaging {rating.average:.1f} out of 5" if rating.count else ""
            return f"The seller is {listing.seller}, with {reviews}{rated}."
