"""A visitor's chat, by the API."""

from e2e.support.needs import need_model


class Conversation:
    def __init__(self, deployment, record):
        self._deployment = deployment
        self._record = record
        self._token = None

    def say(self, message, *, keyword_will_do=False, viewing=None):
        body = {"message": message, "conversation": self._token, "viewing": viewing}
        answer = self._deployment.anyone.post("/chat", body)
        self._token = answer["conversation"]
        seconds = self._deployment.journal[-1].elapsed.total_seconds()
        self._record("reply", {"tier": answer["tier"], "seconds": round(seconds, 3)})
        need_model(answer["tier"], keyword_will_do=keyword_will_do)
        return answer

    def forget(self):
        if self._token:
            self._deployment.anyone.post("/chat/forget", {"conversation": self._token})
            self._token = None
