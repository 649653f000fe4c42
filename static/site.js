// Comforts only: every page works without scripts. This one runs before the others.
"use strict";

// Signing in from another tab replaces the token that this page was given.
function currentCsrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? document.querySelector("[name=csrfmiddlewaretoken]").value;
}

(() => {
  const page = document.getElementById("page");

  page.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method !== "post") return;
    // A second tap during a slow upload would publish twice.
    if (form.ariaBusy === "true") return event.preventDefault();
    form.ariaBusy = "true";
    // The browser's Stop button fires no event, so the form frees itself.
    setTimeout(() => (form.ariaBusy = null), 15000);
    form.elements.csrfmiddlewaretoken.value = currentCsrfToken();
  });

  window.addEventListener("pageshow", () => {
    for (const form of page.querySelectorAll("form[aria-busy]")) form.ariaBusy = null;
  });

  // Leaving a half-filled form by the header's link keeps it, as submitting it does.
  page.querySelector("[data-sign-in]")?.addEventListener("click", (event) => {
    // A script may have changed the address since the page was drawn, as sorting does.
    const link = event.currentTarget;
    if (new URLSearchParams(link.search).get("next")?.startsWith(location.pathname)) {
      link.search = new URLSearchParams({ next: location.pathname + location.search });
    }
    const form = page.querySelector("[data-keeps-draft]");
    const fields = form?.querySelectorAll("textarea, input:not([type=hidden]), [name=keep]") ?? [];
    if (![...fields].some((field) => field.value)) return;
    event.preventDefault();
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "sign_in" }));
    form.submit();
  });

  page.querySelector("[data-share]")?.addEventListener("click", async (event) => {
    // Neither exists on plain HTTP, where the link starts a mail instead.
    if (!navigator.share && !navigator.clipboard) return;
    event.preventDefault();
    const link = event.currentTarget;
    const { share: url, title } = link.dataset;
    try {
      if (navigator.share) return await navigator.share({ title, url });
      await navigator.clipboard.writeText(url);
      link.lastElementChild.textContent = "Link copied";
      setTimeout(() => (link.lastElementChild.textContent = "Share"), 3000);
    } catch (error) {
      if (error.name !== "AbortError") location.assign(link.href);
    }
  });

  const menu = page.querySelector(".menu");
  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, (event) => {
      if (menu && !menu.contains(event.target)) menu.open = false;
    });
  }
  menu?.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
})();
