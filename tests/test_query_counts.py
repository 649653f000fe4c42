"""No page makes more queries because there is more to show."""

from operator import attrgetter

from django.contrib import admin
from django.test import Client
from django.urls import reverse

from market.inbox.services import send_message
from market.listings.models import Listing
from market.listings.photos import set_photos, store_photo
from market.moderation.services import file_report
from market.trade.services.offers import make_offer
from market.trade.services.orders import add_note
from tests.market.api.calling import bearer
from tests.market.samples import upload
from tests.observing import count_queries
from tests.scene import deal, make_person

PUBLIC = [
    *("market:home", "market:browse", "market:browse?q=oak", "market:help"),
    *("api:search_catalog", "api:get_product listing", "crawling:sitemap", "crawling:pages"),
    *("market:listing listing", "market:profile owner", "market:compare?{ids}"),
]
TRADING = [
    *("market:dashboard", "trade:orders", "trade:offers", "inbox:list", "inbox:thread thread"),
    *("trade:order order", "trade:negotiation offer", "tokens:list"),
    *("api:list_my_listings", "api:list_offers", "api:list_orders", "api:get_order order"),
    *("api:list_threads", "api:list_messages thread"),
]
PAGES = {
    "anonymous": PUBLIC,
    "owner": [
        *(*PUBLIC, *TRADING, "market:my_listings", "market:sell", "market:edit listing"),
        *("watching:searches", "inbox:blocked", "importing:start", "pile:paste"),
    ],
    "counterpart": [
        *(*PUBLIC, *TRADING, "trade:checkout listing", "watching:favourites", "watching:alerts")
    ],
    "moderator": [
        *("moderation:queue", "moderation:in_force", "moderation:record", "monitor:overview"),
        *(
            "moderation:listing listing",
            "moderation:person owner",
            "moderation:held",
            "contact:waiting",
        ),
        *(
            f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"
            for model in admin.site._registry
        ),
    ],
}
MOST_ON_A_PAGE = 30


def url_of(page, scene):
    ids = Listing.objects.filter(status__in=Listing.PUBLIC).values_list("pk", flat=True)[:4]
    page, _, query = page.format(ids="&".join(f"listing={pk}" for pk in ids)).partition("?")
    name, *of = page.split()
    return f"{reverse(name, args=[attrgetter(each)(scene).pk for each in of])}?{query}"


def grow(scene):
    for n in range(2):
        other = make_person(f"other{n}")
        for seller, buyer in ((scene.owner, other), (other, scene.counterpart)):
            deal(seller=seller, buyer=buyer, moderator=scene.moderator)
        photo = store_photo(uploader=scene.owner.visitor, upload=upload())
        set_photos(listing=scene.listing, photos=[*scene.listing.photos.all(), photo])
        send_message(thread=scene.thread, sender=scene.counterpart, body=f"Message {n}")
        add_note(order=scene.order, user=scene.counterpart, note=f"Note {n}")
        make_offer(
            listing=scene.listing, buyer=scene.counterpart, amount=scene.offer.amount + n + 1
        )
        for about in (scene.listing, scene.owner):
            file_report(reporter=other, about=about, reason="spam")


def test_query_counts_stay_flat_as_rows_grow(scene):
    scene.moderator.is_superuser = True
    scene.moderator.save()
    clients = {"anonymous": Client()}
    for who in PAGES.keys() - clients.keys():
        clients[who] = Client(headers=bearer(getattr(scene, who)))
        clients[who].force_login(getattr(scene, who))

    def counts():
        return {
            (who, page): count_queries(clients[who], url_of(page, scene))
            for who, pages in PAGES.items()
            for page in pages
        }

    # So that no list is empty, which would spare its page a query.
    deal(seller=scene.owner, buyer=scene.counterpart, moderator=scene.moderator)
    few = counts()
    grow(scene)
    many = counts()
    assert {page: (few[page], n) for page, n in many.items() if n > few[page]} == {}
    assert {page: n for page, n in many.items() if n > MOST_ON_A_PAGE} == {}
