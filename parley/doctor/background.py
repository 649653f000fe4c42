"""The job runner, and the work that depends on it: embeddings and mail."""

import smtplib
from datetime import timedelta

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.core.mail.backends.smtp import EmailBackend
from django.utils import timezone

from chat.monitor.queries import jobs_are_running, jobs_last_ran
from market.core import disk
from market.notices.models import Mail
from market.notices.outbox import waiting
from market.search import embedder, pending_count
from parley import data_dir
from parley.config import Config
from parley.doctor.findings import (
    MANAGE,
    PATIENCE_SECONDS,
    SERVE,
    Findings,
    clause,
    counted,
    fault,
    ok,
    warning,
)

LATE = timedelta(minutes=10)


def check_jobs(config: Config) -> Findings:
    ran = jobs_last_ran()
    text = f"Jobs last ran {naturaltime(ran)}" if ran else "Jobs have never run"
    if jobs_are_running(ran):
        yield ok(f"{text}.")
    elif data_dir.is_claimed(config.data_dir):
        advice = (
            f"The site's log says why the job runner stops, and so does {MANAGE} run_jobs --once."
        )
        if disk.is_full(config.data_dir):
            advice = "Free some space: jobs cannot record their work on a full disk."
        yield fault(f"{text}, so mail, alerts and deadlines wait.", advice)
    else:
        yield warning(f"{text}.", f"{SERVE} runs them, and so does {MANAGE} run_jobs.")


def check_search(config: Config) -> Findings:
    if not embedder.is_enabled():
        yield ok("It goes by words only, because PARLEY_LOCAL_MODEL is off.")
    elif not embedder.get_embedder():
        yield warning(
            f"It goes by words only: its model is missing or damaged in {config.model_dir}.",
            f"The job runner fetches it. {MANAGE} run_jobs --once shows why, if it cannot.",
        )
    elif pending := pending_count():
        text = f"Search by meaning does not cover {counted(pending, 'listing')} yet."
        yield warning(text, "The job runner embeds them.")
    else:
        yield ok("Every listing on sale can be found by meaning.")


def check_mail_server(config: Config) -> Findings:
    if not config.email_url:
        text = f"Mail is not sent, but written to {config.data_dir / 'mail'}."
        advice = "Set PARLEY_EMAIL_URL, or nobody can reset a password."
        yield warning(text, advice) if config.public_url else ok(text)
        return
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with EmailBackend(timeout=PATIENCE_SECONDS):
            pass
    except smtplib.SMTPAuthenticationError:
        advice = "Correct the user and password in PARLEY_EMAIL_URL; write an @ in them as %40."
        yield fault(f"The mail server {server} refuses the sign-in.", advice)
    except OSError as error:
        advice = "Check PARLEY_EMAIL_URL: port 587 usually takes smtp+tls://, and 465 smtps://."
        yield fault(
            f"Cannot use the mail server {server}: {clause(error.strerror or error)}.", advice
        )
    else:
        yield ok(f"The mail server {server} answers.")
    if config.email_from.rstrip(">").endswith("@localhost"):
        yield warning("Most servers refuse mail from localhost.", "Set PARLEY_EMAIL_FROM.")


def check_outbox(config: Config) -> Findings:
    now = timezone.now()
    if late := waiting().filter(due_at__lt=now - LATE).count():
        text = f"The outbox holds {counted(late, 'mail')} that should have left by now."
        yield warning(text, "The job runner sends them.")
    troubled = Mail.objects.filter(
        state__in=(Mail.State.WAITING, Mail.State.FAILED), created_at__gt=now - timedelta(days=2)
    ).exclude(problem="")
    if latest := troubled.order_by("-pk").first():
        text = f"{counted(troubled.count(), 'mail')} of the last two days could not be sent"
        yield warning(f"{text}: {clause(latest.problem)}.", "The admin's outbox lists them.")
