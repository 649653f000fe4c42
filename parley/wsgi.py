import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "parley.settings")
application = get_wsgi_application()


def _warm_up() -> None:
    """Does at start-up what the first visitor would otherwise wait for."""
    reverse("market:home")
    try:
        from chat.warm_up import warm_up
    except ModuleNotFoundError:
        return
    warm_up()


_warm_up()
