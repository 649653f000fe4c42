from urllib.parse import urlencode


def form_at(client, url):
    form = client.get(url, follow=True).context["form"]
    return {
        field.name: field.value() for field in form if field.value() and field.name != "category"
    }


def sell_page(**typed):
    return f"/sell/?{urlencode(typed)}"
