"""Schemathesis makes requests from the OpenAPI document, valid and not, and checks the replies."""

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from market.accounts.visitors import new_visitor
from tests.market.api.calling import bearer
from tests.scene import make_scene

pytestmark = pytest.mark.django_db

EXAMPLES = 12
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def schema(settings):
    settings.PARLEY_API_RATE = settings.PARLEY_CHAT_RATE = 0
    # As Django's own test client does, so that the test's transaction outlives a request.
    both = (signals.request_started, signals.request_finished)
    for signal in both:
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", WSGIHandler())
    for signal in both:
        signal.connect(close_old_connections)


def test_no_request_gets_a_5xx_or_a_reply_that_the_document_does_not_describe(schema):
    scene = make_scene()
    callers = [bearer(scene.owner), bearer(scene.counterpart), {}]
    operations = [result.ok() for result in schema.get_all_operations()]
    succeeded = {
        operation.label
        for operation in operations
        for mode in schemathesis.GenerationMode
        if any(status < 300 for status in fuzz(operation, mode, scene, callers))
    }
    # A few need what chance rarely makes, such as a real picture.
    assert len(succeeded) >= len(operations) - 5


def fuzz(operation, mode, scene, callers):
    statuses, cases = set(), operation.as_strategy(generation_mode=mode)

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(st.data())
    def send(data):
        case = data.draw(cases)
        if mode.is_positive:
            aim(case, scene)
        for name in [name for name in case.headers or () if name.lower() == "authorization"]:
            del case.headers[name]
        for headers in callers:
            with transaction.atomic():
                statuses.add(case.call_and_validate(headers=headers, checks=CHECKS).status_code)
                transaction.set_rollback(True)

    if mode.is_positive or operation.body or operation.query:
        send()
    return statuses


def aim(case, scene):
    """A made-up id would only ever get a 404, and never reach a service."""
    if "{id}" in case.path:
        kind = case.path.split("/")[3].removesuffix("s")
        wants_draft = case.method == "DELETE"
        case.path_parameters["id"] = getattr(scene, "draft" if wants_draft else kind).pk
    if isinstance(case.body, dict) and "listing" in case.body:
        case.body["listing"] = scene.listing.pk
    if isinstance(case.body, dict) and case.body.get("conversation"):
        case.body["conversation"] = new_visitor().token
