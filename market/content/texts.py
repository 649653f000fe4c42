from market.content.models import SiteText
from market.look.values import DEFAULT_TEXT


def site_texts() -> dict[str, str]:
    """The site's name (as `logo`), headline and tagline: the operator's, else the defaults."""
    own = SiteText.objects.values("logo", "headline", "tagline").first() or {}
    return DEFAULT_TEXT | {slot: str(text) for slot, text in own.items() if text}


def site_name() -> str:
    return site_texts()["logo"]
