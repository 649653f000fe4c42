from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.auth.management.commands import createsuperuser
from django.contrib.auth.models import User

from market.accounts.queries import stored_username


class Command(createsuperuser.Command):
    help = "Makes an account for /admin/. Its e-mail address counts as confirmed."

    def handle(self, *args: Any, **options: Any) -> None:
        operators = User.objects.filter(is_superuser=True)
        earlier = list(operators.values_list("pk", flat=True))
        super().handle(*args, **options)
        for user in operators.exclude(pk__in=earlier).exclude(email=""):
            address = user.email.lower()
            if EmailAddress.objects.filter(email=address, verified=True).exists():
                self.stderr.write(f"Another account has {address}, so {user} gets no mail there.")
            else:
                EmailAddress.objects.create(user=user, email=address, primary=True, verified=True)

    def _validate_username(self, username: str, *field_and_database: str) -> Any:
        if stored_username(username):
            return "Error: That username is already taken."
        return super()._validate_username(username, *field_and_database)  # type: ignore[misc]
