from market.content.models import SiteText

DEFAULT_TEXT = {
    "logo": "Parley",
    "headline": "Good things, second time round",
    "tagline": "Say what you want. We will find it.",
}


def site_texts() -> dict[str, str]:
    """The site's name (as `logo`), headline and tagline: the operator's, else the defaults."""
    own = SiteText.objects.first() or SiteText()
    return {slot: getattr(own, slot) or default for slot, default in DEFAULT_TEXT.items()}


def site_name() -> str:
    return site_texts()["logo"]
