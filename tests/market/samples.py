"""Rows and files for the marketplace's tests."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from PIL import Image

from market.core.errors import Refused
from market.listings.models import Listing
from market.listings.places import locate
from market.trade.services import offers
from market.trade.services.checkout import place_order
from market.trade.services.orders import advance_order

PASSWORD = "a long enough phrase"


def make_user(name):
    return User.objects.filter(username=name).first() or User.objects.create_user(
        name, password=PASSWORD
    )


def make_listing(title="Oak desk", price="90", **fields):
    fields.setdefault("seller", make_user("seller"))
    fields = locate(fields.get("pickup_place", "")) | fields
    return Listing.objects.create(title=title, price=Decimal(price), **fields)


def make_order(listing=None, buyer="buyer", note="", *, steps=(), **terms):
    """`steps` are taken in turn: "complete" and "dispute" by the buyer, others by the seller."""
    listing = listing or make_listing()
    terms.setdefault("shown_price", listing.price)
    order = place_order(listing=listing, buyer=make_user(buyer), note=note, **terms)
    for step in steps:
        user = order.buyer if step in ("complete", "dispute") else order.seller
        advance_order(order=order, user=user, step=step, note="Broken" * (step == "dispute"))
    return order


def make_offer(listing=None, amount="70", buyer="buyer"):
    listing = listing or make_listing()
    return offers.make_offer(listing=listing, buyer=make_user(buyer), amount=Decimal(amount))


def make_agreed_offer(listing=None, amount="70", buyer="buyer"):
    offer = make_offer(listing, amount, buyer)
    offers.accept_offer(offer=offer, user=offer.listing.seller)
    return offer


def status_of(row):
    row.refresh_from_db()
    return row.status


def encoded(image, format="JPEG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    file.seek(0)
    return file


def upload(name="photo.jpg"):
    return SimpleUploadedFile(name, encoded(Image.new("RGB", (40, 30), "red")).read())


def race(*calls):
    """Runs the calls at once, each on its own connection. Gives each result or Refused."""
    start = threading.Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            start.wait()
            return call()
        except Refused as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
