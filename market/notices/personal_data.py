from market.accounts.holdings import Holding, declare, delete
from market.notices.models import Mail, OptOut, Origin

MAIL = ("address", "subject", "body", "state", "created_at")

declare(
    Holding(Mail, "user", delete, "mail", MAIL),
    Holding(OptOut, "user", delete, "mail_opt_outs", ("kind",)),
    Holding(Origin, "user", delete),
)
