"""Everything that `market` holds about a person. A deletion erases it in this order."""

from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from market.accounts.models import Block, Visitor
from market.api.models import Token
from market.contact.models import Enquiry
from market.importing.models import Import
from market.inbox.models import Message, MessagePhoto, Thread
from market.listings.models import Listing, Photo
from market.listings.places import position_fields
from market.membership.models import Consent
from market.moderation.models import Ban, Decision, Report
from market.notices.models import Mail, OptOut, Origin
from market.notices.outbox import forget_posted
from market.privacy.holdings import Holding, blank, declare, delete, keep
from market.trade.models import Offer, Order, OrderEvent, PaymentInstructions, Review, Role
from market.watching.models import Alert, Favourite, SavedSearch

LISTING = (
    *("id", "sku", "title", "description", "price", "shipping_price", "category__name"),
    *("attributes", "condition", "pickup_place", "town", "status", "created_at", "updated_at"),
)
PHOTO = ("listing", "position", "image", "created_at")


def erase_listings(listings: QuerySet[Listing]) -> None:
    """One that somebody ordered, bid on or asked about leaves its title and price behind."""
    listings.filter(orders=None, offers=None, threads=None).delete()
    listings.exclude(status=Listing.Status.REMOVED).update(status=Listing.Status.WITHDRAWN)
    nowhere = position_fields(None)
    blank = {"sku": "", "description": "", "attributes": {}, "pickup_place": ""}
    listings.update(**blank, **nowhere, updated_at=timezone.now())


# Photos first: once their uploader is gone, nothing would lead to them.
declare(
    Holding(Photo, "listing__seller", delete, "photos", PHOTO, files=("image",)),
    Holding(Photo, "uploader__user", delete, "photos", PHOTO, files=("image",)),
    Holding(Listing, "seller", erase_listings, "listings", LISTING),
    Holding(Visitor, "user", delete, "look", ("look", "look_history", "look_undone", "place")),
)


def rename_in_admin_log(users: QuerySet[User]) -> None:
    entries = LogEntry.objects.filter(content_type__app_label="auth", content_type__model="user")
    for user in users:
        entries.filter(object_id=str(user.pk)).update(object_repr=user.username)


def delete_account_mail(users: QuerySet[User]) -> None:
    """Password resets and confirmations are sent to an address, not to a user."""
    known = EmailAddress.objects.filter(user__in=users).values_list("email", flat=True)
    for address in {*known, *users.values_list("email", flat=True)}:
        forget_posted(address=address)


# The tables of Django and allauth.
declare(
    Holding(
        User,
        "pk",
        rename_in_admin_log,
        "account",
        ("id", "username", "email", "first_name", "last_name", "date_joined", "last_login"),
    ),
    # Before the addresses, which are all that leads to that mail.
    Holding(User, "pk", delete_account_mail),
    Holding(EmailAddress, "user", delete, "email_addresses", ("email", "verified", "primary")),
    Holding(User.groups.through, "user", delete),
    Holding(User.user_permissions.through, "user", delete),
    Holding(LogEntry, "user", keep),
)


declare(
    Holding(Consent, "user", delete, "consents", ("agreed_at", "terms__title", "terms__body")),
    Holding(Enquiry, "sender", delete, "enquiries", ("email", "body", "created_at")),
)


TOKEN = ("name", "scopes", "created_at", "expires_at", "used_at", "revoked_at")

# Their receipts go with them, and hold only copies of what is exported elsewhere.
declare(Holding(Token, "user", delete, "api_tokens", TOKEN))


declare(Holding(Import, "seller", delete, "imports", ("name", "state", "summary", "created_at")))


THREAD = ("id", "listing", "listing__title", "buyer__username", "seller__username")
MESSAGE = ("thread", "sender__username", "body", "created_at")
MESSAGE_PHOTO = ("message__thread", "message__sender__username", "message__created_at", "image")

declare(
    Holding(Thread, "buyer", keep, "threads", THREAD),
    Holding(Thread, "seller", keep, "threads", THREAD),
    Holding(Message, "sender", keep, "messages_sent", MESSAGE),
    Holding(Message, "recipient", keep, "messages_received", MESSAGE),
    *(
        Holding(MessagePhoto, whose, erase, "message_photos", MESSAGE_PHOTO, files=("image",))
        for whose, erase in (("message__sender", delete), ("message__recipient", keep))
    ),
    Holding(Block, "blocker", delete, "blocks", ("blocked__username", "created_at")),
    # Who has blocked them is the blocker's secret.
    Holding(Block, "blocked", delete),
)


REPORT = ("person__username", "listing_title", "reason", "details", "created_at")
DECISION = ("action", "listing_title", "note", "created_at")
TOLD = Q(action__in=(Decision.Action.REMOVE, Decision.Action.BAN))

declare(
    Holding(Report, "reporter", keep, "reports", REPORT),
    # A report's words could give away who sent it.
    Holding(Report, "person", blank("listing_text")),
    Holding(Decision, "person", keep, "moderation", DECISION, shown=TOLD),
    Holding(Decision, "moderator", keep),
    Holding(Ban, "person", delete),
)


MAIL = ("address", "subject", "body", "state", "created_at")

declare(
    Holding(Mail, "user", delete, "mail", MAIL),
    Holding(OptOut, "user", delete, "mail_opt_outs", ("kind",)),
    Holding(Origin, "user", delete),
)


ORDER = (
    *("id", "listing", "title", "buyer__username", "seller__username", "status"),
    *("price", "shipping_price", "payment", "pickup_place", "created_at", "closed_at"),
)
# Each side gets what it wrote, since the order's page shows the other's only for a time.
PURCHASE = (*ORDER, "address")
SALE = (*ORDER, "payment_instructions")
EVENT = ("order", "by", "status", "note", "created_at")
OFFER = (
    *("listing", "listing__title", "buyer__username", "listing__seller__username"),
    *("made_by", "amount", "note", "status", "created_at"),
)
REVIEW = ("order", "author__username", "subject__username", "rating", "text", "created_at")
PUBLISHED = Q(public_from__lte=Now(), hidden=False)

# The other party keeps orders and offers, with their amounts and dates, but not the words.
declare(
    Holding(Order, "buyer", blank("address"), "purchases", PURCHASE),
    Holding(Order, "seller", blank("payment_instructions", "pickup_place"), "sales", SALE),
    *(
        Holding(OrderEvent, whose, blank("note", where=Q(by=role)), "order_history", EVENT)
        for whose, role in (("order__buyer", Role.BUYER), ("order__seller", Role.SELLER))
    ),
    *(
        Holding(Offer, whose, blank("note", where=Q(made_by=role)), "offers", OFFER)
        for whose, role in (("buyer", Role.BUYER), ("listing__seller", Role.SELLER))
    ),
    Holding(Review, "author", blank("text"), "reviews", REVIEW),
    Holding(Review, "subject", delete, "reviews", REVIEW, shown=PUBLISHED),
    Holding(PaymentInstructions, "seller", delete, "payment_instructions", ("text",)),
)


ABOUT_LISTING = ("listing", "listing__title", "created_at")

declare(
    Holding(Favourite, "user", delete, "favourites", ABOUT_LISTING),
    Holding(Alert, "user", delete, "alerts", (*ABOUT_LISTING, "price", "former_price")),
    Holding(SavedSearch, "user", delete, "saved_searches", ("label", "filters", "created_at")),
)
