"""Who listens to each signal. A lower layer sends one where it needs a higher layer to act."""

from allauth.account.signals import email_removed, password_changed, password_reset
from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.core.signals import setting_changed
from django.db.models.signals import post_delete, post_migrate, pre_migrate

from market.accounts.adapter import after_address_removed, after_password_reset, claiming_address
from market.accounts.visitors import keep_visitor, visitors_merging
from market.api.services import revoke_all_tokens
from market.core.money import adopt_currency
from market.importing.models import Import
from market.importing.services import uploads
from market.inbox.models import MessagePhoto
from market.listings import photos
from market.listings.models import Photo
from market.listings.services import going_public, left_sale
from market.look import merge_looks
from market.moderation.screening import screen
from market.moderation.services import person_banned, refuse_banned_address
from market.notices import transports
from market.notices.links import remember_origin
from market.notices.models import Mail
from market.search import changes  # Also registers the search's own model.
from market.trade.services.offers import end_offers


def connect_receivers(market: AppConfig) -> None:
    setting_changed.connect(adopt_currency)
    pre_migrate.connect(changes.lift_triggers, market)
    post_migrate.connect(changes.install, market)

    user_logged_in.connect(keep_visitor)
    user_logged_in.connect(remember_origin)
    visitors_merging.connect(merge_looks)
    claiming_address.connect(refuse_banned_address)
    email_removed.connect(after_address_removed)
    password_reset.connect(after_password_reset)
    # Whoever knew the old password may have made a token with it.
    password_reset.connect(revoke_all_tokens)
    password_changed.connect(revoke_all_tokens)
    person_banned.connect(revoke_all_tokens)

    going_public.connect(screen)
    left_sale.connect(end_offers)

    post_delete.connect(photos.delete_files, Photo)
    post_delete.connect(photos.delete_files, MessagePhoto)
    post_delete.connect(uploads.delete_files, Import)
    post_delete.connect(transports.delete_file, Mail)
