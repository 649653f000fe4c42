from itertools import count

from django.test import Client

from market.api.models import Scope
from market.api.services import create_token
from tests.market.samples import make_user, upload

_serial = count()


def bearer(user, scopes=Scope.values, **options):
    _, secret = create_token(user=user, name=f"Agent {next(_serial)}", scopes=scopes, **options)
    return {"Authorization": f"Bearer {secret}"}


class Agent:
    """Calls the API with a new token of the named user's."""

    def __init__(self, name, scopes=Scope.values, **options):
        self.user = make_user(name)
        self.headers = bearer(self.user, scopes, **options)

    def get(self, path, **query):
        return Client().get(f"/api/v1/{path}", query, headers=self.headers)

    def post(self, path, *, method="post", key=None, **body):
        send, headers = getattr(Client(), method), self._keyed(key)
        return send(f"/api/v1/{path}", body, content_type="application/json", headers=headers)

    def patch(self, path, **body):
        return self.post(path, method="patch", **body)

    def send_photo(self, file=None, *, key=None):
        return Client().post(
            "/api/v1/photos", {"photo": file or upload()}, headers=self._keyed(key)
        )

    def _keyed(self, key):
        return self.headers | ({} if key is None else {"Idempotency-Key": key})
