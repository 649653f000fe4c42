import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "parley.settings")
application = get_wsgi_application()

# Models can be imported only now.
from chat.hosted import tier as hosted  # noqa: E402
from market import search  # noqa: E402

# The first visitor would otherwise wait for the views to be imported, and for these.
reverse("market:home")
search.warm_up()
hosted.warm_up()
gc.freeze()  # All that is loaded by now stays, so the collector need not look at it again.
