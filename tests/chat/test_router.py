import socket
import threading
import time
from contextvars import copy_context

import pytest

from chat import router
from chat.core.line import Admission, admission
from chat.hosted.mock import MockHosted
from chat.models import Turn
from chat.monitor.counts import Name
from chat.monitor.periods import totals
from chat.service import Caller, handle_chat
from chat.tiers import Question
from market.accounts.visitors import new_visitor
from market.core.errors import Refused
from market.look import Look
from tests.chat.local.serving import served
from tests.observing import wait_until


@pytest.fixture
def stuck_model(settings, tmp_path):
    """A model process that answers nothing. Gives those who are waiting for it."""
    settings.PARLEY_DATA_DIR, settings.PARLEY_LOCAL_MODEL = tmp_path, ""
    waiting, over = [], threading.Event()

    def respond(request, gone):
        waiting.append(request)
        while not (gone() or over.wait(0.01)):
            pass
        waiting.remove(request)
        return {"error": "Stopped.", "cause": "error"}

    with served(tmp_path, respond):
        yield waiting
        over.set()


def test_the_deadline_ends_in_a_plain_search_that_says_why(db, settings, stuck_model):
    settings.PARLEY_CHAT_TIMEOUT = 0.2
    turn = handle_chat(visitor=new_visitor(), message="desks").turn
    assert turn.tier == "keyword"
    assert turn.reply.startswith("The chat model could not answer in time")
    wait_until(lambda: not stuck_model)


def test_the_model_hears_that_a_visitor_has_left_and_nothing_is_stored(db, stuck_model, rf):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        caller = Caller.of(rf.post("/", **{"gunicorn.socket": ours}))
        theirs.send(b"the next request")
        assert not caller.gone()
        ours.recv(100)
        leaving = Caller(gone=lambda: (stuck_model and theirs.close()) or caller.gone())
        with pytest.raises(Refused, match="connection was closed"):
            handle_chat(visitor=new_visitor(), message="desks", caller=leaving)
    wait_until(lambda: not stuck_model)
    assert not Turn.objects.exists()
    assert totals().by_label(Name.PASSED, "local") == {"left": 1}
    assert not totals().by_tier(Name.MESSAGES)


def test_no_quota_is_spent_on_a_visitor_who_has_already_left(db, settings):
    with MockHosted() as mock:
        settings.PARLEY_HOSTED_URL, settings.PARLEY_HOSTED_KEY = mock.url, "key"
        choice = router.choose(Question("desks", Look(), gone=lambda: True), ("hosted", "keyword"))
    assert choice.passed == (("hosted", "left"),)


def test_a_message_that_found_no_thread_to_wait_in_is_told_that_the_model_is_busy(db, stuck_model):
    context = copy_context()
    context.run(admission.set, Admission(time.monotonic(), may_wait=False))
    turn = context.run(handle_chat, visitor=new_visitor(), message="desks").turn
    assert (turn.tier, stuck_model) == ("keyword", [])
    assert turn.reply.startswith("The chat model is busy")


def test_the_time_spent_in_line_counts_against_the_deadline(db, settings, stuck_model):
    settings.PARLEY_CHAT_TIMEOUT, context = 3600, copy_context()
    context.run(admission.set, Admission(time.monotonic() - 3600, may_wait=True))
    turn = context.run(handle_chat, visitor=new_visitor(), message="desks").turn
    assert turn.reply.startswith("The chat model could not answer in time")
