"""The site's wording, pages and settings: the operator's own, else the defaults."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from market.content.models import Page, Policy, SiteSettings, SiteText

DEFAULT_POLICIES = {
    "payment": (
        "You pay the seller directly: in cash at pickup, or by the seller's own payment "
        "instructions, which appear once they accept your order. You can buy at the asking "
        "price or make an offer. When you sell, the buyer pays you in the same ways. Nothing is "
        "charged on this site."
    ),
    "delivery": (
        "You can pick an item up in person, and some sellers also ship. The listing shows the "
        "place and any shipping price, and you choose at checkout. Message the seller to agree "
        "a time."
    ),
    "returns": (
        "Look the item over before you pay. You can cancel an order until it is handed over. If "
        "something is wrong after that, message the seller, or report a problem on the order's "
        "page before it is completed. Any refund comes from the seller."
    ),
    "fees": "There are no fees, for buyers or for sellers.",
    "safety": (
        "See the item before you pay, and meet in a public place if you can. A deposit or payment "
        "sent in advance is not protected: this site holds no money and cannot get it back. Be "
        "wary of gift cards, wire transfers, overpayments, requests for a code, and anyone who "
        "hurries you or wants to talk elsewhere. To report a scam, press Report on the listing or "
        "the person's profile. If you have paid, tell your bank and the police at once."
    ),
    "help": (
        "Tell the chat what you are looking for, what you want to sell, or how you would like "
        "the page to look. It can also compare listings, start an offer or a message to a seller, "
        "and watch for something new. Nothing is bought, sent or published until you confirm it. "
        "You need an account to buy, to sell or to write to someone."
    ),
}
DEFAULT_TEXT = {
    "logo": "Parley",
    "headline": "Good things, second time round",
    "tagline": "Say what you want. We will find it.",
}
_SETTINGS = "parley.site_settings"


def policy_text(topic: str) -> str:
    return policy_texts()[topic]


def policy_texts() -> dict[str, str]:
    return DEFAULT_POLICIES | dict(Policy.objects.values_list("topic", "text"))


def site_texts() -> dict[str, str]:
    """The site's name (as `logo`), headline and tagline: the operator's, else the defaults."""
    own = SiteText.objects.first() or SiteText()
    return {slot: getattr(own, slot) or default for slot, default in DEFAULT_TEXT.items()}


def site_name() -> str:
    return site_texts()["logo"]


def site_settings() -> SiteSettings:
    return SiteSettings.objects.first() or SiteSettings()


def settings_for(request: HttpRequest) -> SiteSettings:
    """Read once, for the middleware, the view and the page."""
    if _SETTINGS not in request.META:
        request.META[_SETTINGS] = site_settings()
    site: SiteSettings = request.META[_SETTINGS]
    return site


def published_pages(*, for_outsider: bool) -> QuerySet[Page]:
    """An outsider is someone who is not signed in to a site that is for members only."""
    pages = Page.objects.filter(is_published=True)
    return pages.filter(Q(needs_consent=True) | Q(for_outsiders=True)) if for_outsider else pages


def pages_for(user: User | None, site: SiteSettings) -> QuerySet[Page]:
    if user and user.has_perm("content.change_page"):
        return Page.objects.all()
    return published_pages(for_outsider=user is None and site.is_closed)
