from django.apps import AppConfig


class MonitorConfig(AppConfig):
    name = "chat.monitor"
    verbose_name = "Chat monitor"

    def ready(self) -> None:
        from chat.local.primer import prompt_read
        from chat.monitor.recording import record_priming

        prompt_read.connect(record_priming)
