"""What the job runner does for `market`, and how often."""

import logging

from django.core.management import call_command

from market.api.idempotency import forget_old_receipts
from market.api.services import forget_revoked_tokens
from market.contact.services import forget_old_enquiries
from market.core.schedule import JobFailed, every
from market.importing.services.sales import change_due_prices
from market.importing.services.uploads import forget_old_imports
from market.importing.services.worker import check_next, run_next
from market.listings.photos import delete_abandoned_photos
from market.membership.services import forget_expired_invitations
from market.notices.sending import forget_old_mail, send_due
from market.privacy.services import purge_deleted_accounts
from market.rates.limits import forget_closed_windows
from market.search import embed_pending, embedder
from market.search.keeper import save_stock
from market.selling.expiry import remind_and_expire
from market.trade.services.disputes import remind_operators
from market.trade.services.offers import expire_offers
from market.trade.services.orders import advance_overdue_orders
from market.watching.alerts import Rounds, forget_old_alerts
from market.watching.digests import send_digests

logger = logging.getLogger(__name__)


@every(1)
def embed_listings() -> None:
    if embedder.is_enabled() and not embedder.get_embedder():
        _fetch_embedder()
    while embed_pending():
        pass


every(5)(save_stock)


@every(6 * 3600)
def forget_expired_sessions() -> None:
    call_command("clearsessions")


@every(600)
def tidy_uploads() -> None:
    delete_abandoned_photos()


def _fetch_embedder() -> None:
    logger.info("Fetching %s (23 MB) for search by meaning.", embedder.REPOSITORY)
    failure = f"Cannot fetch {embedder.REPOSITORY}, so search is by words only"
    try:
        embedder.fetch()
    except Exception as error:  # The network, the hub, the disk or the file itself.
        reason = str(error).partition("\n")[0] or type(error).__name__
        raise JobFailed(f"{failure}: {reason}") from error
    if not embedder.get_embedder():
        raise JobFailed(f"{failure}: the downloaded files do not load.")
    logger.info("Search by meaning is ready.")


every(60)(purge_deleted_accounts)


@every(600)
def tidy_api() -> None:
    forget_old_receipts()
    forget_revoked_tokens()


every(60)(change_due_prices)
every(600)(forget_old_imports)


@every(0.5)
def check_uploads() -> None:
    """Apart from the imports, so that no preview waits for someone's long one."""
    while check_next():
        pass


@every(1)
def run_imports() -> None:
    while run_next():
        pass


@every(2, last=True)
def send_mail() -> None:
    while send_due():
        pass


every(6 * 3600)(forget_old_mail)


every(600)(forget_closed_windows)
every(600)(forget_expired_invitations)
every(6 * 3600)(forget_old_enquiries)


every(60)(advance_overdue_orders)
every(60)(expire_offers)
every(3600)(remind_and_expire)
every(6 * 3600)(remind_operators)


_alert_rounds = Rounds()


@every(5)
def alert_watchers() -> None:
    _alert_rounds.run()
    send_digests()


every(6 * 3600)(forget_old_alerts)
