import pytest

pytestmark = pytest.mark.django_db


def test_pages_may_run_only_our_own_script_files(client):
    policy = client.get("/accounts/login/")["Content-Security-Policy"]
    assert "script-src 'self'" in policy.split("; ")


def test_no_page_of_a_session_is_stored_and_none_is_shared(client, scene):
    assert client.get("/")["Cache-Control"] == "private, no-cache"
    kept = client.post(f"{scene.listing.get_absolute_url()}checkout/", {"sign_in": ""})
    assert kept["Cache-Control"] == "no-store"
    client.force_login(scene.owner)
    for path in ("/", "/inbox/", "/getting-paid/", "/nowhere/", scene.order.get_absolute_url()):
        assert client.get(path)["Cache-Control"] == "no-store", path
    assert "immutable" in client.get(scene.listing.cover.image.url)["Cache-Control"]


def test_an_unknown_host_is_told_which_setting_to_change(client):
    response = client.get("/", headers={"Host": "other.example"})
    assert response.status_code == 400
    assert "PARLEY_ALLOWED_HOSTS" in response.text


def test_a_huge_api_request_is_refused_in_json(client):
    response = client.post("/api/v1/chat", "x" * 300_000, content_type="application/json")
    assert response.status_code == 413
    assert "256 KB" in response.json()["error"]


@pytest.mark.parametrize(("length", "status"), [(str(209 * 2**20), 413), ("many", 400)])
def test_an_upload_is_refused_by_its_declared_length(client, length, status):
    assert client.post("/accounts/login/", {"a": "b"}, CONTENT_LENGTH=length).status_code == status


def test_a_chunked_body_is_refused_rather_than_read_as_empty(client):
    response = client.post("/api/v1/chat", headers={"Transfer-Encoding": "chunked"})
    assert response.status_code == 411


def test_only_the_admin_may_listen_for_unloading(client, db):
    assert client.get("/admin/")["Permissions-Policy"] == "unload=(self)"
    assert "Permissions-Policy" not in client.get("/accounts/login/")
