from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path
from django.utils.functional import lazy

from market.content.queries import site_name

# The admin's own sign-in form has no rate limit, so it goes through allauth's.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.site_header = admin.site.site_title = lazy(site_name, str)()

urlpatterns = [
    # Before allauth, one of whose views each replaces.
    path("", include("market.accounts.urls")),
    path("", include("market.membership.urls")),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", include("parley.api")),
    path("", include("chat.urls")),
    path("", include("chat.monitor.urls")),
    path("", include("chat.pile.urls")),
    path("", include("market.importing.urls")),
    path("", include("market.api.urls")),
    path("", include("market.branding.urls")),
    path("", include("market.contact.urls")),
    path("", include("market.crawling.urls")),
    path("", include("market.inbox.urls")),
    path("", include("market.moderation.urls")),
    path("", include("market.notices.urls")),
    path("", include("market.privacy.urls")),
    path("", include("market.trade.urls")),
    path("", include("market.watching.urls")),
    path("", include("market.urls")),
]

handler400 = "parley.api.bad_request"
handler404 = "parley.api.not_found"
handler500 = "parley.api.server_error"
