// The chat panel: shows a message at once, then applies what the reply changed on the page.
"use strict";

(() => {
  const MAX_QUERY = 3500;
  const chat = document.getElementById("chat");
  const page = document.getElementById("page");
  const form = document.getElementById("chat-form");
  const log = document.getElementById("chat-log");
  const waiting = document.getElementById("chat-waiting");
  const error = document.getElementById("chat-error");
  const status = document.getElementById("chat-status");
  const toggle = chat.querySelector(".chat-toggle");
  const input = form.elements.message;
  const listingForm = document.getElementById("listing-form");
  const isSay = (event) => event.detail.requestConfig?.path === form.getAttribute("action");
  // The first message on a listing's page may call it "it"; after that, the chat keeps track.
  const listingOnPage = document.querySelector("[data-listing]")?.dataset.listing ?? "";
  let justOpened = listingOnPage;
  // The same goes for the page's address, which the browse page changes as it is filtered.
  let toldAddress = "";
  let sentAddress = "";
  let typed = "";
  let suggestion = null;
  let retryTimer;
  let formInProgress = false;

  function scrollToLatest() {
    const last = waiting.hidden ? log.querySelector("#chat-turns > .chat-turn:last-of-type") : waiting;
    if (last) log.scrollTop = last.offsetTop - 12;
  }

  // Only matters on a narrow screen, where the panel is a sheet.
  function setOpen(open) {
    if (!open && chat.contains(document.activeElement) && document.activeElement !== input) toggle.focus();
    if (open === chat.classList.contains("open")) return;
    chat.classList.toggle("open", open);
    toggle.ariaExpanded = String(open);
    scrollToLatest();
  }

  function restyle(url) {
    const old = document.getElementById("look-css");
    if (old.getAttribute("href") === url) return;
    // The old sheet stays until the new one has loaded, so the page never flashes unstyled.
    const next = old.cloneNode();
    old.removeAttribute("id");
    next.href = url;
    next.addEventListener("load", () => old.remove());
    old.after(next);
  }

  function fillIn({ wrong_words: wrong = "", right_words: right = "", ...values }) {
    for (const field of listingForm.querySelectorAll(".filled")) field.classList.remove("filled");
    const url = new URL(location);
    if (wrong) values.description ??= "";
    const corrected = (text) =>
      wrong.split("\n").reduce((done, words, at) => done.replace(words, () => right.split("\n")[at]), text).trimEnd();
    for (const [name, value] of Object.entries(values)) {
      const merged = (old) => (name === "description" ? `${corrected(old)}\n${value}`.trim() : value);
      const field = listingForm.elements[name];
      field.value = merged(field.value);
      url.searchParams.set(name, merged(url.searchParams.get(name) ?? ""));
      field.classList.add("filled");
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    // Or a reload would bring back the price that they have just corrected.
    if (url.search.length <= MAX_QUERY) history.replaceState(history.state, "", url);
  }

  // On the listing form, it is the address that would fill the form in as it now stands.
  function address() {
    if (!listingForm) return location.pathname + location.search;
    const fields = listingForm.querySelectorAll("input[type=text], textarea, select");
    return `${location.pathname}?${new URLSearchParams([...fields].map((field) => [field.name, field.value]))}`;
  }

  function applyEffects(effects) {
    restyle(effects.look);
    for (const slot of document.querySelectorAll("[data-slot]")) {
      slot.textContent = effects[slot.dataset.slot];
      slot.classList.toggle("visually-hidden", slot.textContent === slot.dataset.inPicture);
    }
    const controls = [...document.querySelectorAll(".look-controls [data-control]")];
    for (const control of controls) control.hidden = !(control.dataset.control in effects);
    document.querySelector(".look-controls").hidden = controls.every((control) => control.hidden);
    if (listingForm) return fillIn(JSON.parse(effects.filled));
    // Leaving would lose what they have typed; the reply has a link instead.
    if (effects.go && !formInProgress && !input.value) location.assign(effects.go);
  }

  function suggest({ say, about, unfinished }) {
    if (unfinished !== undefined) {
      input.value = `${say} ${withoutStarter(input.value)}`;
      return input.focus();
    }
    if (!waiting.hidden) return;
    // The reply may replace the button that has the focus.
    log.focus({ preventScroll: true });
    suggestion = { message: say, viewing: about ?? "" };
    htmx.ajax("post", form.getAttribute("action"), { source: log, target: "#chat-turns", swap: "beforeend" });
  }

  function withoutStarter(text) {
    const starters = [...chat.querySelectorAll("[data-unfinished]")].map((button) => button.dataset.say);
    return text.replace(starters.find((starter) => text.startsWith(starter)) ?? "", "").trimStart();
  }

  function showFailure(xhr) {
    const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") && xhr.responseText;
    const seconds = Number(xhr.getResponseHeader("Retry-After"));
    error.textContent = explained || "That did not get through. Please try again.";
    error.classList.toggle("passing", seconds > 0);
    error.hidden = false;
    // They may have begun their next message meanwhile. Both are kept.
    input.value = [typed, input.value].filter(Boolean).join(" ");
    if (seconds > 0) retryTimer = setTimeout(() => (error.textContent = "You can send it again now."), seconds * 1000);
  }

  chat.addEventListener("htmx:configRequest", (event) => {
    if (event.detail.verb !== "post") return;
    event.detail.parameters.viewing = justOpened;
    sentAddress = address();
    event.detail.parameters.page = listingForm || sentAddress !== toldAddress ? sentAddress : "";
    if (event.target === log) Object.assign(event.detail.parameters, suggestion);
    event.detail.parameters.csrfmiddlewaretoken = currentCsrfToken();
  });

  chat.addEventListener("htmx:beforeRequest", (event) => {
    if (!isSay(event)) return;
    if (!waiting.hidden) return event.preventDefault();
    const pressed = event.detail.requestConfig.triggeringEvent?.submitter;
    typed = event.target === form ? input.value : "";
    waiting.firstElementChild.textContent = typed || pressed?.textContent || suggestion.message;
    if (typed) input.value = "";
    waiting.hidden = false;
    error.hidden = true;
    status.textContent = "";
    clearTimeout(retryTimer);
    setOpen(true);
    scrollToLatest();
  });

  // htmx would send a second message later, when the box may hold something else.
  chat.addEventListener("submit", (event) => {
    if (waiting.hidden) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);

  chat.addEventListener("htmx:afterRequest", (event) => {
    if (!isSay(event)) return;
    waiting.hidden = true;
    const effects = log.querySelector("[data-chat-effects]");
    if (!effects) return showFailure(event.detail.xhr);
    effects.remove();
    // A button carries on from its own reply, which outdates the page's listings too.
    toldAddress = sentAddress;
    if (typed || event.target === log) justOpened = "";
    status.textContent = log.querySelector("#chat-turns > .chat-turn:last-of-type .chat-text").textContent;
    scrollToLatest();
    applyEffects(effects.dataset);
  });

  chat.addEventListener("click", (event) => {
    if (event.target.closest(".chat-toggle")) setOpen(!chat.classList.contains("open"));
    if (event.target.closest("[data-chat-close]")) setOpen(false);
    if (event.target === input) setOpen(true);
    // The listing form stays, with its text and photos.
    if (listingForm) event.target.closest("a")?.setAttribute("target", "_blank");
    if (event.target.dataset.say) suggest(event.target.dataset);
  });
  chat.addEventListener("keydown", (event) => event.key === "Escape" && setOpen(false));
  // The sheet would cover whatever they have moved on to.
  page.addEventListener("focusin", () => setOpen(false));
  page.addEventListener("input", (event) => {
    formInProgress ||= event.target.form?.method === "post";
  });
  // Back may bring this page out of the browser's cache, after the chat has moved on.
  window.addEventListener("pageshow", () => {
    justOpened = listingOnPage;
    toldAddress = "";
  });
  scrollToLatest();
})();
