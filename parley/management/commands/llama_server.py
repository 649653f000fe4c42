import os
import shlex
import shutil
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from chat.local.backend import BackendError
from chat.local.engine.cores import usable_cores
from chat.local.weights.files import DEFAULT_MODEL, adapter_file, check_fit, model_file
from parley.serve.options import port_number

# One slot, because each would read a copy of the prompt, and a CPU gains nothing from more.
FLAGS = ("--parallel", "1", "--ctx-size", "4096", "--cache-ram", "256", "--swa-full")


class Command(BaseCommand):
    help = "Prints the llama-server line for the local model and its adapter, or starts it."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--start", action="store_true", help="run the line")
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (127.0.0.1)")
        parser.add_argument("--port", default=8080, type=port_number, help="8080")
        parser.add_argument("--program", default="llama-server", help="its name or path")
        parser.add_argument("flags", nargs="*", help="after --, more flags for llama-server")

    def handle(self, *args: Any, start: bool, program: str, **options: Any) -> None:
        if start and not shutil.which(program):
            raise CommandError(f"Cannot find {program}: install llama.cpp, or give --program.")
        line = [
            program,
            *self._model_flags(),
            *("--host", options["host"], "--port", str(options["port"])),
            *("--threads", str(settings.PARLEY_LOCAL_THREADS or usable_cores())),
            *FLAGS,
            *options["flags"],
        ]
        self.stdout.write(shlex.join(line))
        if start:
            self.stdout.flush()
            if settings.PARLEY_LOCAL_KEY:
                # Not a flag, which every user of the machine could read.
                os.environ["LLAMA_API_KEY"] = settings.PARLEY_LOCAL_KEY
            os.execvp(program, line)

    def _model_flags(self) -> list[str]:
        name = settings.PARLEY_LOCAL_MODEL or DEFAULT_MODEL
        if name == "off":
            raise CommandError("PARLEY_LOCAL_MODEL is off, so there is no model to serve.")
        adapter = adapter_file(name, settings.PARLEY_LOCAL_ADAPTER)
        try:
            model = model_file(
                name, settings.PARLEY_MODEL_DIR, settings.PARLEY_LOCAL_QUANT, self._say
            )
            check_fit(model, adapter)
        except (BackendError, OSError) as error:
            raise CommandError(str(error)) from error
        return ["--model", str(model), *(["--lora", str(adapter)] if adapter else [])]

    def _say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)
