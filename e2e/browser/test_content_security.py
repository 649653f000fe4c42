"""The security policy stops what is planted in a page, and nothing of the site's own."""

from e2e.support.browsing import errors_of


def test_pages_work_within_their_own_policy(page):
    errors = errors_of(page)
    for path in ("/", "/browse/", "/sell/", "/help/", "/accounts/signup/", "/accounts/login/"):
        assert page.goto(path).ok
    assert errors == []


def test_inline_script_and_style_do_nothing(page):
    page.goto("/")
    effects = page.evaluate(
        """() => {
            const add = (tag, textContent) =>
                document.body.append(Object.assign(document.createElement(tag), {textContent}));
            add("script", "window.ran = true");
            add("style", "body { display: none }");
            return [window.ran === true, getComputedStyle(document.body).display === "none"];
        }"""
    )
    assert effects == [False, False]
