import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "parley.settings")
application = get_wsgi_application()

from chat.warm_up import warm_up  # noqa: E402 (models can be imported only now)

# The first visitor would otherwise wait for the views to be imported, and for these.
reverse("market:home")
warm_up()
gc.freeze()  # All that is loaded by now stays, so the collector need not look at it again.
