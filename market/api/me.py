from datetime import datetime

from market.api.authentication import ApiRequest
from market.api.fields import Person, about
from market.api.routes import Routes

routes = Routes("Account")


class Me(Person):
    scopes: list[str]
    expires_at: datetime | None = about("When the token expires.")


@routes.private("GET", "/me")
def get_me(request: ApiRequest) -> Me:
    """Say whose token this is, and what it may do"""
    token = request.token
    assert token
    return Me(
        id=token.user_id, name=token.user.username, scopes=token.scopes, expires_at=token.expires_at
    )
