"""The model process and the servers that the operator named. No check has a model write."""

from collections.abc import Sequence

from django.utils import timezone

from chat.core.openai_client import Endpoint, NoResponse, Response, dig
from chat.hosted.config import Service, configured_services
from chat.hosted.failures import BAD_KEY, classify
from chat.hosted.report import report
from chat.local import crashes, ipc, progress
from chat.local.backend import BackendError
from chat.local.remote.server import KEY_REFUSED, NO_KEY, ModelChoice, root_of
from parley.config import Config
from parley.doctor.findings import (
    MANAGE,
    PATIENCE_SECONDS,
    Findings,
    clause,
    counted,
    fault,
    ok,
    warning,
)


def check_switched_off(config: Config) -> Findings:
    if config.local_url:
        text = "PARLEY_LOCAL_URL is ignored, because PARLEY_LOCAL_MODEL is off."
        yield warning(text, "Unset one of them.")
    elif not config.hosted_key:
        text = "It is off, and there is no hosted model, so the chat only searches."
        yield warning(text, "Unset PARLEY_LOCAL_MODEL, or set PARLEY_HOSTED_KEY.")
    else:
        yield ok("It is off, so the chat only searches while the hosted model is parked.")


def check_model_process(config: Config) -> Findings:
    if deaths := crashes.explanation(config.data_dir):
        yield fault(deaths)
        return
    try:
        status = ipc.status(config.data_dir, PATIENCE_SECONDS)
    except OSError as error:
        yield fault(
            f"The model process does not answer: {clause(error.strerror or error).lower()}.",
            "It takes some seconds to start. If this lasts, the site's log says why it stops.",
        )
        return
    if status["error"]:
        advice = "It tries again by itself once the cause is gone."
        yield fault(f"The model process cannot answer: {clause(status['error'])}.", advice)
    elif not status["prefix"]:
        steps = "".join(f" {line}." for line in progress.lines(config.data_dir))
        text = f"The model is still loading, so the chat only searches.{steps}"
        yield warning(text, "Wait for it.")
    else:
        yield ok(f"The model process has {counted(status['prefix']['tokens'], 'token')} cached.")


def check_model_server(config: Config) -> Findings:
    root = f"{root_of(config.local_url)}/v1"
    try:
        response = Endpoint(root, config.local_key or NO_KEY).get(
            f"{root}/models", PATIENCE_SECONDS
        )
    except NoResponse as error:
        text = f"The server at PARLEY_LOCAL_URL does not answer: {clause(error)}."
        yield fault(text, "Start it, or correct the URL's host and port.")
        return
    names = response.model_names
    if response.status == 401:
        yield fault(KEY_REFUSED, "Set it to the server's key, and restart.")
    elif response.status == 503:
        yield warning("The server at PARLEY_LOCAL_URL is still loading.", "Wait for it.")
    elif response.status == 404 and config.local_model:
        text = "The server at PARLEY_LOCAL_URL answers, but has no list of models."
        yield warning(text, "Check that it is llama-server, vLLM or Ollama.")
    elif not names:
        text = f"The server at PARLEY_LOCAL_URL lists no model (status {response.status})."
        yield fault(text, "Check that it is llama-server, vLLM or Ollama, with a model.")
    elif (
        config.local_model
        and not {config.local_model, f"{config.local_model}:latest"} & set(names)
        # llama-server answers to any name.
        and dig(response.body, "data", 0, "owned_by") != "llamacpp"
    ):
        text = f"The server at PARLEY_LOCAL_URL does not have {config.local_model}."
        yield fault(text, f"Set PARLEY_LOCAL_MODEL to one of: {clause(', '.join(names))}.")
    else:
        choice = ModelChoice(root_of(config.local_url), config.data_dir)
        try:
            model = config.local_model or choice.among(names)
        except BackendError as error:
            yield fault(str(error))
        else:
            yield ok(f"The server at PARLEY_LOCAL_URL serves {model}.")


def check_hosted_service(config: Config) -> Findings:
    services = configured_services()
    if not services:
        yield ok("It is off, because PARLEY_HOSTED_KEY is not set.")
        return
    service = services[0]
    endpoint = Endpoint(service.url, service.key)
    # OpenRouter lists its models to anyone, so that says nothing of the key.
    paths = ("key", "models") if any(each.is_openrouter for each in services) else ("models",)
    try:
        replies = [endpoint.get(f"{service.url}/{path}", PATIENCE_SECONDS) for path in paths]
        verdict = replies[0]
        if replies[-1].error and verdict.error:
            # Anthropic's list takes a key only in a header of its own. The chat route checks the
            # key, and then refuses a call without messages at no cost.
            verdict = endpoint.chat({"model": service.model, "messages": []}, PATIENCE_SECONDS)
    except NoResponse as error:
        reason = clause(service.redacted(str(error)))
        text = f"The service at PARLEY_HOSTED_URL does not answer: {reason}."
        yield fault(text, "Check the URL, and that this machine can reach it.")
        return
    failure = classify(verdict, timezone.now()) if verdict.error else None
    if failure and failure.reason.startswith(BAD_KEY):
        yield fault("The service refuses the key.", "Correct PARLEY_HOSTED_KEY, and restart.")
    elif failure and failure.cause == "account":
        yield fault(f"The service will not answer: {clause(service.redacted(failure.reason))}.")
    elif replies[-1].status == 401 and verdict.status in (400, 422):
        yield ok("The service takes the key. It lists no models, so their names are untested.")
    else:
        yield from _listed(services, replies[-1])


def check_parks(config: Config) -> Findings:
    hosted = report()
    for model in hosted.models:
        if model.alert:
            advice = f"Put that right, then run {MANAGE} hosted_status --resume."
            yield fault(f"{model.name} was parked: {clause(model.reason)}.", advice)
        elif model.until:
            until = f"{timezone.localtime(model.until):%d %b %H:%M %Z}"
            text = f"{model.name} is parked until {until}: {clause(model.reason)}."
            yield warning(text, "The next tier answers until then.")
    if 0 < hosted.budget <= hosted.calls_today:
        text = f"Today's budget of {counted(hosted.budget, 'call')} is spent."
        yield warning(text, "It starts again at 00:00 UTC. PARLEY_HOSTED_BUDGET sets it.")


def _listed(services: Sequence[Service], response: Response) -> Findings:
    names = response.model_names
    if not names:
        yield warning(
            f"The service lists no models (status {response.status}), so the key is untested.",
            "Check the key, and that PARLEY_HOSTED_URL is the API's root, often ending in /v1.",
        )
        return
    # Gemini lists "models/NAME", and OpenRouter takes suffixes that it does not list.
    known = {name.removeprefix("models/") for name in names} | set(names)
    missing = [
        each.model
        for each in services
        if each.model not in known and (each.is_free or each.model.partition(":")[0] not in known)
    ]
    if missing:
        text = f"The service does not list {', '.join(missing)}."
        yield warning(text, "Check PARLEY_HOSTED_MODEL: the model may have been withdrawn.")
    else:
        yield ok(f"The service answers, and lists {', '.join(each.model for each in services)}.")
