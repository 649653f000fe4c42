"""A marketplace with something of every kind in it, for the tests that span all the apps."""

from decimal import Decimal
from itertools import count
from types import SimpleNamespace

from allauth.account.models import EmailAddress
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from chat.pile.services.pasting import paste_pile
from chat.service import handle_chat
from market.accounts.models import Visitor
from market.api.services import create_token
from market.branding.models import Picture
from market.contact.models import Enquiry
from market.content.models import Page
from market.crawling.views import IDS_PER_PART
from market.importing.services.uploads import receive_file
from market.importing.services.worker import check_next
from market.inbox.queries import thread_about
from market.inbox.services import block, mark_read, send_message
from market.listings.models import Category
from market.listings.photos import set_photos, store_photo
from market.membership.models import Invitation
from market.membership.services import record_consent
from market.moderation.services import file_report, remove_listing
from market.search import Search
from market.trade.models import Order
from market.trade.services.checkout import NEW_FOR, Shipping, place_order
from market.trade.services.offers import make_offer
from market.trade.services.orders import advance_order
from market.trade.services.payment import set_instructions
from market.trade.services.reviews import write_review
from market.watching.models import Alert
from market.watching.services import add_favourite, save_search
from tests.market.samples import PASSWORD, make_listing, upload

_serial = count()


def make_person(name, **flags):
    flags.setdefault("date_joined", timezone.now() - NEW_FOR)
    user = User.objects.create_user(name, f"{name}@example.com", PASSWORD, **flags)
    EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=True)
    Visitor.objects.create(user=user)
    return user


def make_scene():
    """The owner sells and the counterpart buys. Whatever is only for them says "private"."""
    owner, counterpart = make_person("olive"), make_person("casper")
    moderator = make_person("morgan", is_staff=True)
    logo = Picture.objects.create(name="logo", png=b"")
    people = {"owner": owner, "counterpart": counterpart, "moderator": moderator}
    dealings = deal(seller=owner, buyer=counterpart, moderator=moderator)
    return SimpleNamespace(**people, logo=logo, stranger=make_person("stan"), **vars(dealings))


def deal(*, seller, buyer, moderator):
    """One more of everything that these two can have between them."""
    n = next(_serial)
    category = Category.objects.create(name=f"Kind {n}", slug=f"kind-{n}")
    category.attributes.create(name=f"Year {n}", key=f"year-{n}", kind="year")

    def listing(title, **fields):
        fields = {"description": "Described by its seller", "shipping_price": 5, **fields}
        made = make_listing(title, seller=seller, category=category, pickup_place="Mill", **fields)
        photo = store_photo(uploader=seller.visitor, upload=upload())
        set_photos(listing=made, photos=[photo])
        return made

    def order(title):
        return place_order(
            listing=listing(title),
            buyer=buyer,
            shown_price=Decimal(90),
            shipping=Shipping(address="A private address", shown_price=Decimal(5)),
            payment=Order.Payment.INSTRUCTIONS,
            note="A private note",
        )

    set_instructions(seller=seller, text="Some private bank details")
    on_sale, removed, completed = listing("Oak desk"), listing("Oak chair"), order("Oak shelf")
    remove_listing(moderator=moderator, listing=removed, note="A private reason")
    advance_order(order=completed, user=seller, step="accept")
    advance_order(order=completed, user=buyer, step="complete")
    for author in (seller, buyer):
        write_review(order=completed, author=author, rating=5, text="Reviewed")
    message = send_message(
        thread=thread_about(on_sale, buyer),
        sender=buyer,
        body="A private question",
        uploads=[upload()],
    )
    answer = send_message(thread=message.thread, sender=seller, body="A private answer")
    for reader in (seller, buyer):
        mark_read(thread=answer.thread, reader=reader, up_to=answer)
        handle_chat(visitor=reader.visitor, message="oak")
    add_favourite(user=buyer, listing=on_sale)
    Alert.objects.create(user=buyer, listing=on_sale, price=90, former_price=99)
    nuisance = make_person(f"nuisance{n}")
    block(user=seller, person=nuisance)
    file_report(reporter=buyer, about=on_sale, reason="spam", details="A private complaint")
    sheet = SimpleUploadedFile("A private sheet.csv", b"title,price\nLamp,5\n")
    uploaded = receive_file(seller=seller, file=sheet, photos=None)
    check_next()
    page = Page.objects.create(title=f"Page {n}", slug=f"page-{n}", body="Written by staff")
    record_consent(user=buyer, pages=[page])
    Invitation.objects.create()
    return SimpleNamespace(
        upload=uploaded,
        page=page,
        enquiry=Enquiry.objects.create(sender=buyer, email=buyer.email, body="A private enquiry"),
        listing=on_sale,
        sitemap_part=on_sale.pk // IDS_PER_PART,
        nuisance=nuisance,
        removed=removed,
        draft=listing("A private draft", status="draft"),
        completed=completed,
        order=order("Oak bench"),
        offer=make_offer(listing=on_sale, buyer=buyer, amount=Decimal(50), note="A private plea"),
        thread=answer.thread,
        message_photo=message.photos.get(),
        token=create_token(user=seller, name=f"private agent {n}", scopes=["read"])[0],
        pile=paste_pile(seller=seller, text="A private draft"),
        search=save_search(user=seller, search=Search(query=f"private wish {n}")),
    )


def all_rows():
    """Every table but the sessions, which even a refused visitor may write to."""
    rows = {}
    with connection.cursor() as cursor:
        for model in apps.get_models(include_auto_created=True):
            if model._meta.model_name != "session":
                cursor.execute(f'SELECT * FROM "{model._meta.db_table}"')
                rows[model._meta.label] = sorted(map(repr, cursor.fetchall()))
    return rows


def all_routes(patterns=None, namespace="", inherited=()):
    """Each route's name, or its pattern where it has none, with its parameters' names."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        # An unnamed group is a parameter too.
        unnamed = each.pattern.regex.groups - len(each.pattern.regex.groupindex)
        parameters = (*inherited, *each.pattern.regex.groupindex, *["?"] * unnamed)
        if isinstance(each, URLResolver):
            inner = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from all_routes(each.url_patterns, inner, parameters)
        else:
            name = namespace + (each.name or str(each.pattern))
            yield SimpleNamespace(name=name, parameters=parameters, view=each.callback)
