"""What every web worker needs, loaded once before they fork: no thread and no connection."""

import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from parley.collector import loading_for_good

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "parley.settings")

with loading_for_good():
    application = get_wsgi_application()

    # Models can be imported only now.
    from chat.hosted import tier as hosted
    from market.search.spelling import dictionary

    # The first visitor would otherwise wait for the views to be imported, and for these.
    reverse("market:home")
    hosted.warm_up()
    dictionary()
