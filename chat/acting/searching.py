"""Search and watch."""

import re
from dataclasses import replace
from typing import Any

from django.template.defaultfilters import pluralize

from chat.acting.attributes import with_filters, without_filters
from chat.acting.reply import Button, Reply, titled
from chat.actions import Action, Search, Watch
from chat.actions.finding import HERE, Wanted
from chat.actions.state import Screen
from chat.language.words import with_ors
from market.accounts.visitors import remembered_place
from market.browsing import browse_url, parts_of, save_search_url
from market.listings.places import respelt
from market.listings.queries import listings_by_id
from market.search import OR_BETTER, Results, best_named, search_listings, thing_named
from market.search import Search as Criteria

MAX_CARDS = 6
_LEADERS = {
    "price_asc": "cheapest",
    "price_desc": "most expensive",
    "newest": "newest",
    "distance": "nearest",
}
_FILTERS = {
    "price": ("min_price", "max_price"),
    "place": ("near", "radius_km", "place"),
    "condition": ("condition",),
    "shipping": ("ships",),
}


def as_criteria(action: Wanted) -> Criteria:
    """Nobody who asks for good condition would turn down what is like new."""
    fields = action.model_dump(include=set(Criteria.model_fields), exclude_none=True)
    if (at_least := f"{action.condition}_or_better") in OR_BETTER:
        fields["condition"] = at_least
    return Criteria(**fields)


def as_action(criteria: Criteria) -> Search:
    return Search(**_fields(criteria))


def _fields(criteria: Criteria) -> dict[str, Any]:
    grade = criteria.condition.removesuffix("_or_better")
    return criteria.but(condition=grade).model_dump(exclude_defaults=True)


def criteria_after(asked: Search, screen: Screen) -> Criteria:
    """The search to run. What is new replaces whatever of the last one contradicts it."""
    new = as_criteria(asked).but(
        near=tuple(map(respelt, asked.near)),
        required=tuple(map(with_ors, asked.required)),
        excluded=tuple(map(with_ors, asked.excluded)),
    )
    if not (asked.refine or asked.same):
        return new
    last = _last(screen)
    if asked.same:
        last = last.but(query="", category="", fields=(), required=(), excluded=())
    dropped = [word for word in asked.drop if word not in _FILTERS]
    if asked.also:
        new, dropped = _widened(new, last, dropped)
    fields: dict[str, Any] = last.model_dump(exclude_defaults=True)
    for name in (name for word in asked.drop for name in _FILTERS.get(word, ())):
        fields.pop(name, None)
    if new.near:
        fields.pop("place", None)
        fields.pop("radius_km", None)
    if new.max_price is not None and (last.min_price or 0) >= new.max_price:
        fields.pop("min_price", None)
    if new.min_price and last.max_price is not None and last.max_price <= new.min_price:
        fields.pop("max_price", None)
    options = (option for each in new.required for option in re.split("(?i) or ", each))
    gone, wanted = [*dropped, *new.excluded], [*dropped, *new.required, *options]
    query = [*new.query.split(), *_without(last.query, gone).split()]
    if last.query and not (query or last.category):
        # After "Toyotas" and "any make", only the cards still say what the thing is.
        kinds = {listing.category for listing in listings_by_id(screen.shown)}
        if len(kinds) == 1 and (kind := kinds.pop()):
            fields["category"] = kind.slug
    fields |= new.model_dump(exclude_defaults=True)
    return Criteria(**fields).but(
        query=" ".join(dict.fromkeys(query)),
        fields=without_filters(last.fields, gone),
        required=_distinct(*(_without(each, gone) for each in last.required), *new.required),
        excluded=_distinct(*(_without(each, wanted) for each in last.excluded), *new.excluded),
    )


def _widened(new: Criteria, last: Criteria, dropped: list[str]) -> tuple[Criteria, list[str]]:
    """What was to be replaced becomes an alternative, with any that it had already."""
    if new.near and last.near:
        radius = new.radius_km if last.radius_km == 0 else last.radius_km
        new = new.but(near=_distinct(*last.near, *new.near), radius_km=radius)
    if new.required and dropped:
        lists = [each for each in last.required if " or " in each]
        dropped = [next((e for e in lists if _without(e, [word]) != e), word) for word in dropped]
        either = " or ".join(_distinct(*dropped, new.required[0]))
        new = new.but(required=(either, *new.required[1:]))
    return new, dropped


def _last(screen: Screen) -> Criteria:
    """On a listing's page, "anything cheaper?" needs no earlier search."""
    if screen.search:
        return as_criteria(screen.search)
    for listing in listings_by_id(screen.focus[:1]):
        category = listing.category
        if (thing := thing_named(listing.title, category.name if category else "")) or not category:
            return Criteria(query=thing)
        return Criteria(query=thing_named(category.name), category=category.slug)
    return Criteria()


def _without(text: str, phrases: list[str]) -> str:
    for phrase in phrases:
        bare = re.escape(phrase.removeprefix("not "))
        text = re.sub(rf"(?i)(?<!\S)(?:or {bare}|{bare} or|{bare})(?!\S)", " ", text)
    return " ".join(text.split())


def _distinct(*phrases: str) -> tuple[str, ...]:
    return tuple({phrase.casefold(): phrase for phrase in phrases if phrase}.values())


def search(reply: Reply, asked: Search) -> Action:
    criteria, wishes = with_filters(criteria_after(asked, reply.screen), asked.wishes)
    criteria = _from_here(reply, criteria)
    criteria, results = _with_results(criteria)
    is_vague = criteria.query and results.names_nothing
    criteria = _as_applied(reply, criteria, results, wishes)
    if is_vague and not parts_of(criteria):
        reply.screen = Screen(search=Search(), subject="search")
        return Search(wishes=wishes)
    start = reply.screen.reached if asked.more and reply.screen.search else 0
    was_in_focus = reply.screen.focus
    listings = listings_by_id(results.ids(start, MAX_CARDS))
    action, url, wanted = as_action(criteria), browse_url(criteria), _described(criteria)
    if start and not listings:
        reply.say(f"There is nothing more{wanted or ' for sale'} right now.", as_asked=False)
        _offer_to_watch(reply, criteria)
        return action.model_copy(update={"url": url})
    focus: tuple[int, ...] = ()
    if not listings:
        reply.say(f"No, there is nothing{wanted or ' for sale'} right now.", as_asked=False)
        _offer_to_watch(reply, criteria)
        if listings := listings_by_id(results.near_ids(0, MAX_CARDS)):
            reply.say(results.near_heading)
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
    shown, reached = tuple(card.pk for card in reply.cards), start + len(listings)
    reply.screen = Screen(shown, focus, action, reached=reached, subject="search")
    return action.model_copy(update={"url": url, "wishes": wishes})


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
    change = Search(**asked.model_dump(exclude={"type"}), refine=not asked.query)
    criteria, wishes = with_filters(criteria_after(change, reply.screen), asked.wishes)
    criteria, results = _with_results(_from_here(reply, criteria.but(sort=None)))
    criteria = _as_applied(reply, criteria, results, wishes)
    if not parts_of(criteria):
        return reply.decline("What shall I watch for? Say “tell me when a kayak is listed”.")
    url, wanted, again = save_search_url(criteria), _described(criteria), as_action(criteria)
    reply.say(f"Confirm the search{wanted}, and you will hear when something new matches.")
    reply.open("Save the search", url)
    if again != reply.screen.search:
        reply.screen = replace(reply.screen, search=again, reached=0, subject="search")
    return Watch(**_fields(criteria), wishes=wishes, url=url)


def _from_here(reply: Reply, criteria: Criteria) -> Criteria:
    if not (HERE in criteria.near or (criteria.sort == "distance" and not criteria.near)):
        return criteria
    here = remembered_place(reply.visitor)
    near = _distinct(*(place for place in criteria.near if place != HERE), here)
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


def _offer_to_watch(reply: Reply, criteria: Criteria) -> None:
    if criteria.query:
        watching = Watch(**_fields(criteria))
        reply.buttons.append(Button("Watch for it", actions=(watching,)))


def _described(criteria: Criteria) -> str:
    limits = [part.label for part in parts_of(criteria.but(query="", sort=None))]
    text = f" for “{criteria.query}”" if criteria.query else ""
    return text + (f" ({', '.join(limits)})" if limits else "")
