"""A service refuses a stranger by itself, without the 404 that a page would give first."""

from decimal import Decimal

import pytest

from chat.pile.services import pasting, reviewing, updating
from market.api.services import revoke_token
from market.content.services import set_wording
from market.core.errors import Refused
from market.importing.services import uploads
from market.listings import services as listings
from market.moderation import services as moderation
from market.privacy.services import delete_anothers_account
from market.trade.services.orders import judge_order
from market.watching.services import delete_search
from tests.scene import all_rows, make_scene

pytestmark = pytest.mark.django_db


def test_a_stranger_can_change_nothing():
    scene = make_scene()
    actor, judge = {"actor": scene.stranger}, {"moderator": scene.stranger, "note": "Spam"}
    listing, item = {"listing": scene.listing}, scene.pile.items.get()
    details, price = listings.Details("Mine now", Decimal(1)), Decimal(1)
    attempts = {
        listings.edit_listing: actor | listing | {"details": details, "photos": []},
        listings.reprice_listing: actor | listing | {"price": price},
        listings.move_listing: actor | listing | {"move": listings.MOVES["withdraw"]},
        listings.publish_draft: actor | {"listing": scene.draft},
        listings.delete_draft: actor | {"listing": scene.draft},
        uploads.correct_columns: actor | {"upload": scene.upload, "choices": {}},
        uploads.start_import: actor | {"upload": scene.upload},
        uploads.cancel_import: actor | {"upload": scene.upload},
        pasting.draft_anyway: actor | {"pile": scene.pile, "ids": [item.pk]},
        pasting.forget_pile: actor | {"pile": scene.pile},
        reviewing.merge_drafts: actor | {"pile": scene.pile, "ids": [item.pk]},
        reviewing.split_draft: actor | {"item": item, "text": "a\n---\nb", "opened": ""},
        reviewing.correct_draft: actor
        | {"listing": scene.draft, "title": "Mine", "price": price, "category": None},
        updating.apply_update: actor | {"item": item},
        revoke_token: actor | {"token": scene.token},
        delete_search: actor | {"search": scene.search},
        set_wording: actor | {"wording": {}},
        delete_anothers_account: actor | {"user": scene.nuisance},
        judge_order: {
            "operator": scene.stranger,
            "order": scene.order,
            "step": "cancel",
            "reason": "No",
        },
        moderation.dismiss_reports: judge | {"about": scene.listing, "up_to": 10**9},
        moderation.approve_listing: judge | listing | {"seen": ""},
        moderation.remove_and_ban: judge | listing,
        moderation.remove_listing: judge | listing,
        moderation.restore_listing: judge | {"listing": scene.removed},
        moderation.ban_person: judge | {"person": scene.nuisance},
        moderation.unban_person: judge | {"person": scene.nuisance},
    }
    before = all_rows()
    for service, arguments in attempts.items():
        with pytest.raises(Refused, match=r"not allowed|Only a moderator"):
            service(**arguments)
    assert all_rows() == before
