"""Search and watch."""

from dataclasses import replace

from django.template.defaultfilters import pluralize

from chat.acting.attributes import with_filters
from chat.acting.criteria import as_action, criteria_after, distinct, fields_of
from chat.acting.ordering import ordered
from chat.acting.reply import Button, Reply, titled
from chat.actions import Action, Search, Watch
from chat.actions.finding import HERE
from chat.actions.state import Screen
from market.accounts.visitors import remembered_place
from market.browsing import browse_url, parts_of, save_search_url
from market.listings.queries import listings_by_id
from market.search import Results, best_named, search_listings
from market.search import Search as Criteria

MAX_CARDS = 6
_LEADERS = {
    "price_asc": "cheapest",
    "price_desc": "most expensive",
    "newest": "most recently listed",
    "distance": "nearest",
}


def search(reply: Reply, asked: Search) -> Action:
    changes = asked.model_dump(exclude_defaults=True).keys() - {"refine", "more", "sort"}
    # With no cards of that search on screen, it is the alert that they change.
    if (
        asked.refine
        and changes
        and isinstance(reply.screen.last, Watch)
        and not reply.screen.reached
    ):
        return _watch(reply, asked)
    criteria, wishes = with_filters(criteria_after(asked, reply.screen), asked.wishes)
    criteria = _from_here(reply, criteria)
    criteria, results = _with_results(criteria)
    is_vague = criteria.query and results.names_nothing
    start, orders = _start(asked, reply.screen, results), _orders(asked, reply.screen, wishes)
    order, ids, on_the_order = ordered(reply, results, orders, start + MAX_CARDS)
    criteria = criteria.but(sort=None) if order else criteria
    criteria = _as_applied(reply, criteria, results, tuple(w for w in wishes if w != order))
    if is_vague and not parts_of(criteria):
        reply.screen = Screen(search=Search(), sale=reply.screen.sale, subject="search")
        return Search(wishes=wishes)
    was_in_focus, listings = reply.screen.focus, listings_by_id(ids[start:])
    if reply.screen.subject == "listing" and not (criteria.sort or order):  # Others like it.
        listings.sort(key=lambda listing: listing.pk in was_in_focus)
    action, url, wanted = as_action(criteria), browse_url(criteria), _described(criteria)
    if start and not listings:
        reply.say(f"There is nothing more{wanted or ' for sale'} right now.", as_asked=False)
        _offer_to_watch(reply, criteria)
        return action.model_copy(update={"url": url})
    focus: tuple[int, ...] = ()
    proposed = None
    if not listings:
        reply.say(f"No, there is nothing{wanted or ' for sale'} right now.", as_asked=False)
        watching = _offer_to_watch(reply, criteria)
        if listings := listings_by_id(results.near_ids(0, MAX_CARDS)):
            reply.say(results.near_heading)
        elif watching:
            reply.say("Shall I watch for one?")
            proposed = watching
        if len(listings) == 1 and reply.screen.subject == "listing":
            # A near miss does not become "it" unasked.
            focus = tuple(dict.fromkeys((*was_in_focus, listings[0].pk)))
    elif start:
        reply.say(f"Here {pluralize(listings, 'is,are')} {len(listings)} more{wanted}.")
    else:
        first, count = listings[0], max(results.count, len(listings))
        if asked.refine and asked.sort == "price_asc" and was_in_focus == (first.pk,):
            reply.say(f"Nothing{wanted} is cheaper than {titled(first)}.", as_asked=False)
        else:
            reply.say(f"I found {count} listing{pluralize(count)}{wanted}.")
            if criteria.sort and count > 1:
                reply.say(f"The {_LEADERS[criteria.sort]} is {titled(first)}.")
            elif order:
                reply.say(on_the_order)
        # "It" is the first card when that is the one that was asked for.
        if not reply.cards and (criteria.sort or best_named(criteria.query, listings) == [first]):
            focus = (first.pk,)
    if (silent := results.unstated_count) and not start:
        if results.count:
            reply.say(f"{silent} more may fit, but {pluralize(silent, 'does,do')} not say.")
        including = as_action(criteria.but(unstated=True))
        reply.buttons.append(Button("Include those that don’t say", actions=(including,)))
    if results.count > len(listings):
        reply.buttons.append(Button(f"See all {results.count}", url))
    reply.show(listings)
    reply.matches |= {listing.pk: bool(results.count) for listing in listings}
    distances = ((listing.pk, results.distance_km(listing.pk)) for listing in listings)
    reply.distances |= {pk: km for pk, km in distances if km is not None}
    reply.buttons += [
        Button(part.label, actions=(as_action(part.without),), chip=True)
        for part in parts_of(criteria)
    ]
    if order:
        reply.buttons.append(Button(f"{order} first", actions=(action,), chip=True))
    reply.screen = Screen(
        shown=tuple(card.pk for card in reply.cards),
        focus=focus,
        search=action.model_copy(update={"wishes": (order,) if order else ()}),
        sale=reply.screen.sale,
        proposed=proposed,
        reached=start + len(listings) if results.count else 0,
        subject="search",
    )
    return action.model_copy(update={"url": url, "wishes": wishes})


def _start(asked: Search, screen: Screen, results: Results) -> int:
    """With none left, "what else?" on a listing is the cards that they came from."""
    start = screen.reached if asked.more and screen.search else 0
    return 0 if start >= results.count and screen.subject == "listing" else start


def _orders(asked: Search, screen: Screen, wishes: tuple[str, ...]) -> list[str]:
    """The wishes that may order the cards, among them the one that ordered the last search."""
    kept = screen.search.wishes if asked.refine and screen.search else ()
    return [] if asked.sort else [each for each in (*kept, *wishes) if each not in asked.drop]


def _with_results(criteria: Criteria) -> tuple[Criteria, Results]:
    """A supposed place that is no town, but a word of the listings, is a maker or a model."""
    results = search_listings(criteria)
    if criteria.near and set(criteria.near) <= set(results.unknown_places):
        as_words = criteria.but(
            near=(), radius_km=None, required=(*criteria.required, *criteria.near)
        )
        if (found := search_listings(as_words)).count:
            return as_words, found
    return criteria, results


def watch(reply: Reply, asked: Watch) -> Action:
    return _watch(reply, Search(**asked.model_dump(exclude={"type"}), refine=not asked.query))


def _watch(reply: Reply, change: Search) -> Action:
    criteria, wishes = with_filters(criteria_after(change, reply.screen), change.wishes)
    criteria, results = _with_results(_from_here(reply, criteria.but(sort=None)))
    criteria = _as_applied(reply, criteria, results, wishes)
    if not parts_of(criteria):
        return reply.decline("What shall I watch for? Say “tell me when a kayak is listed”.")
    url, wanted, again = save_search_url(criteria), _described(criteria), as_action(criteria)
    reply.say(f"Confirm the search{wanted}, and you will hear when something new matches.")
    reply.open("Save the search", url)
    if again != reply.screen.search:
        reply.screen = replace(reply.screen, search=again, reached=0, subject="search")
    return Watch(**fields_of(criteria), wishes=wishes, url=url)


def _from_here(reply: Reply, criteria: Criteria) -> Criteria:
    if not (HERE in criteria.near or (criteria.sort == "distance" and not criteria.near)):
        return criteria
    here = remembered_place(reply.visitor)
    near = distinct(*(place for place in criteria.near if place != HERE), here)
    if not here:
        reply.say("I don't know where you are: say “near” and your town.", as_asked=False)
    return criteria.but(near=near)


def _as_applied(
    reply: Reply, criteria: Criteria, results: Results, wishes: tuple[str, ...]
) -> Criteria:
    """Says what is left out, so that no requirement is dropped in silence."""
    for place in results.unknown_places:
        reply.say(f"I don't know the place “{place}”, so I left it out.", as_asked=False)
    if criteria.query and results.names_nothing:
        reply.say(f"“{criteria.query}” could be anything, so name a thing or an interest.")
        criteria = criteria.but(query="")
    if wishes:
        left_out = " or ".join(f"“{wish}”" for wish in wishes)
        reply.say(f"I can't filter by {left_out}, so check that in each listing.")
    near = tuple(place for place in criteria.near if place not in results.unknown_places)
    if near:
        return criteria.but(near=near)
    if criteria.radius_km and not results.unknown_places:
        reply.say("For a distance, say from which town.", as_asked=False)
    sort = None if criteria.sort == "distance" else criteria.sort
    return criteria.but(near=(), radius_km=None, sort=sort)


def _offer_to_watch(reply: Reply, criteria: Criteria) -> Watch | None:
    if not criteria.query:
        return None
    watching = Watch(**fields_of(criteria))
    reply.buttons.append(Button("Watch for it", actions=(watching,)))
    return watching


def _described(criteria: Criteria) -> str:
    limits = [part.label for part in parts_of(criteria.but(query="", sort=None))]
    text = f" for “{criteria.query}”" if criteria.query else ""
    return text + (f" ({', '.join(limits)})" if limits else "")
