from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction

from market.content.models import Policy, SiteText
from market.content.queries import DEFAULT_POLICIES, DEFAULT_TEXT
from market.core.permissions import check_actor


@transaction.atomic
def set_wording(*, actor: User, wording: Mapping[str, str]) -> None:
    """Takes every slot and topic. A default is not stored, so that an upgrade can improve it."""
    check_actor(actor, permission="content.change_sitetext")
    own = {
        slot: "" if wording[slot] == usual else wording[slot]
        for slot, usual in DEFAULT_TEXT.items()
    }
    SiteText.objects.update_or_create(pk=SiteText.ONLY, defaults=own)
    for topic, usual in DEFAULT_POLICIES.items():
        if wording[topic] in ("", usual):
            Policy.objects.filter(topic=topic).delete()
        else:
            Policy.objects.update_or_create(topic=topic, defaults={"text": wording[topic]})
