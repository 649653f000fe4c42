"""Single checks, against real files and against servers that each test starts."""

import errno
import os
import platform
import shutil
import socket
import threading
from dataclasses import replace
from datetime import timedelta

import pytest
from aiosmtpd.controller import Controller
from django.utils import timezone

from chat import router
from chat.hosted.mock import MockHosted
from chat.hosted.mock_replies import error
from chat.local import ipc
from chat.local.process import ModelProcess
from chat.local.weights.files import DEFAULT_MODEL, SHIPPED_ADAPTER, model_file
from chat.monitor.models import Heartbeat
from chat.tiers import Question
from market.look import Look
from market.notices.models import Mail
from parley import data_dir
from parley.config import read_config
from parley.doctor import address, background, configuration, engine, tiers
from parley.doctor.main import Examination

KEY = "sk-test-0123456789"


@pytest.fixture
def config(settings, tmp_path):
    usual = read_config({"PARLEY_DATA_DIR": str(tmp_path)})
    return replace(usual, model_dir=settings.PARLEY_MODEL_DIR)


@pytest.fixture
def model(config):
    return model_file(DEFAULT_MODEL, config.model_dir, config.local_quant)


@pytest.fixture
def mock(settings):
    with MockHosted() as mock:
        settings.PARLEY_HOSTED_URL, settings.PARLEY_HOSTED_KEY = mock.url, KEY
        settings.PARLEY_HOSTED_MODEL = "mock"
        yield mock


@pytest.fixture
def closed_port():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        yield unanswered.getsockname()[1]


def said(check, config, **changes):
    findings = check(replace(config, **changes))
    return "\n".join(f"{each.level}: {each.text} {each.advice}" for each in findings)


def start_of(file, folder):
    with file.open("rb") as whole:
        (folder / file.name).write_bytes(whole.read(4_000_000))
    return str(folder / file.name)


def test_the_real_model_and_adapter_load(config, model):
    assert said(engine.check_engine, config).startswith(f"ok: llama.cpp loads {model.name} with")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="The kernels are for x86.")
def test_kernels_that_cannot_be_compiled_are_a_warning(config, model, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    text = said(engine.check_engine, config, local_model=str(model), model_dir=tmp_path)
    assert "warning: Parley's kernels cannot be compiled" in text


def test_a_model_or_adapter_cut_short_is_a_fault(config, model, tmp_path):
    adapter = start_of(SHIPPED_ADAPTER, tmp_path)
    start_of(model, tmp_path)

    assert "fault: The model" in said(engine.check_engine, config, model_dir=tmp_path)
    assert f"fault: The adapter {adapter}" in said(
        engine.check_engine, config, local_adapter=adapter
    )


def test_a_missing_model_is_not_fetched(config, tmp_path):
    assert "is not in" in said(engine.check_engine, config, model_dir=tmp_path / "models")
    assert not (tmp_path / "models").exists()


def test_an_engine_that_crashes_spares_the_doctor(config, tmp_path, monkeypatch):
    (tmp_path / "llama_cpp.py").write_text(
        "import resource, signal\n"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        "signal.raise_signal(signal.SIGILL)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    assert "built for another kind of CPU" in said(engine.check_engine, config)


def test_too_many_threads_and_too_little_memory(config, monkeypatch):
    monkeypatch.setattr(engine, "usable_cores", lambda: 2)
    assert "many times slower" in said(engine.check_machine, config, local_threads=16)
    assert "Add memory" in said(engine.check_machine, config, workers=100_000)


def test_a_full_disk_and_a_folder_under_a_file(config, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    check = configuration.check_data_folder
    assert "fault: Nothing can be written" in said(check, config, data_dir=tmp_path / "file/data")

    monkeypatch.setattr(configuration, "LOW_BYTES", shutil.disk_usage(tmp_path).total)
    monkeypatch.setattr("market.core.disk.FULL_BYTES", shutil.disk_usage(tmp_path).total)
    assert "fault: Only" in said(check, config)


def test_a_model_process_that_is_missing_then_loading(config):
    assert "fault: The model process does not answer" in said(tiers.check_model_process, config)

    with ipc.listen(config.data_dir, ModelProcess().respond) as server:
        threading.Thread(target=server.handle_request).start()
        assert "still loading" in said(tiers.check_model_process, config)


def test_a_model_server(config, mock, closed_port):
    check, nowhere = tiers.check_model_server, f"http://127.0.0.1:{closed_port}"

    assert said(check, config, local_url=mock.url).startswith("ok:")
    assert "one of: mock" in said(check, config, local_url=mock.url, local_model="llama3")
    assert "fault: The server at PARLEY_LOCAL_URL does not" in said(
        check, config, local_url=nowhere
    )
    mock.key = KEY
    assert "PARLEY_LOCAL_KEY" in said(check, config, local_url=mock.url)
    assert said(check, config, local_url=mock.url, local_key=KEY).startswith("ok:")
    assert not mock.requests


def test_the_hosted_key_is_tried_without_spending_quota(config, mock, settings):
    assert said(tiers.check_hosted_service, config).startswith("ok:")

    settings.PARLEY_HOSTED_MODEL = "mock,gone:free"
    assert "does not list gone:free" in said(tiers.check_hosted_service, config)

    mock.routes["GET /v1/key"] = error(401, f"No such key: {KEY}")
    refused = said(tiers.check_hosted_service, config)
    assert "fault: The service refuses the key" in refused
    assert KEY not in refused
    assert not mock.requests


def test_a_list_of_models_that_wants_another_header_does_not_condemn_the_key(config, mock):
    mock.routes["GET /v1/models"] = error(401, "Invalid bearer token")
    assert said(tiers.check_hosted_service, config).startswith("ok: The service takes the key")
    mock.key = "another"
    assert "fault: The service refuses the key" in said(tiers.check_hosted_service, config)
    assert not mock.used


@pytest.mark.parametrize(("status", "level"), [(401, "fault"), (429, "warning")])
def test_a_park_is_a_fault_only_if_the_operator_must_act(config, mock, db, status, level):
    mock.script(error(status, f"Refused {KEY}", headers={"Retry-After": "600"}))
    router.choose(Question("a lamp", Look()))

    assert said(tiers.check_parks, config).startswith(f"{level}: mock")
    assert KEY not in said(tiers.check_parks, config)


def test_silent_jobs_are_a_fault_only_while_the_site_is_served(config, db, monkeypatch):
    Heartbeat.objects.create(at=timezone.now() - timedelta(hours=1))

    assert said(background.check_jobs, config).startswith("warning: Jobs last ran an hour ago")
    with data_dir.claim(config.data_dir):
        assert said(background.check_jobs, config).startswith("fault:")
        monkeypatch.setattr("market.core.disk.FULL_BYTES", 2**70)
        assert "Free some space" in said(background.check_jobs, config)


def test_search_without_its_model(config, db, settings, tmp_path):
    settings.PARLEY_LOCAL_MODEL, settings.PARLEY_MODEL_DIR = "", tmp_path

    assert "missing or damaged" in said(background.check_search, config)


def test_a_mail_server_that_is_down_then_up(config, settings):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = host, port = unanswered.getsockname()
        config = replace(config, email_url=f"smtp://{host}:{port}", email_from="shop@example.com")
        assert said(background.check_mail_server, config).startswith("fault: Cannot use the mail")

    server = Controller(object(), hostname=host, port=port)
    server.start()
    try:
        assert said(background.check_mail_server, config).startswith("ok:")
        settings.EMAIL_USE_TLS = True
        assert "STARTTLS" in said(background.check_mail_server, config)
    finally:
        server.stop()


def test_late_and_failed_mail(config, db):
    Mail.objects.create(due_at=timezone.now() - timedelta(hours=1))
    Mail.objects.create(state=Mail.State.FAILED, problem="550 No such mailbox")

    assert "1 mail that should have left" in said(background.check_outbox, config)
    assert "550 No such mailbox" in said(background.check_outbox, config)


def test_a_public_url_that_leads_nowhere_or_elsewhere(config, mock, closed_port):
    nowhere, elsewhere = f"http://127.0.0.1:{closed_port}", mock.url.removesuffix("/v1")

    with data_dir.claim(config.data_dir):
        assert "cannot be reached" in said(address.check_address, config, public_url=nowhere)
        assert "is not Parley" in said(address.check_address, config, public_url=elsewhere)


def test_a_check_that_breaks_is_a_fault(tmp_path, capsys):
    examination = Examination()

    examination.run("Photos", (tmp_path / "gone").read_text)

    assert examination.conclude() == 1
    assert "FileNotFoundError" in capsys.readouterr().out


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EDQUOT])
def test_the_cure_for_a_full_disk_is_room(config, monkeypatch, code):
    def no_room(**options):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("tempfile.TemporaryFile", no_room)
    assert "Free some space" in said(configuration.check_data_folder, config)


def test_a_model_that_does_not_match_its_checksum(config, tmp_path):
    (model := tmp_path / "own.gguf").write_bytes(b"weights")
    (tmp_path / "own.gguf.sha256").write_text("0" * 64)
    assert "does not match its checksum" in said(
        engine.check_engine, config, local_model=str(model)
    )
