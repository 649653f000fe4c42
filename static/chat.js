// The chat panel: shows a message at once, then applies what the reply changed on the page.
"use strict";

(() => {
  const chat = document.getElementById("chat");
  const form = document.getElementById("chat-form");
  const log = document.getElementById("chat-log");
  const waiting = document.getElementById("chat-waiting");
  const error = document.getElementById("chat-error");
  const toggle = chat.querySelector(".chat-toggle");
  const input = form.elements.message;
  const isSay = (event) => event.detail.requestConfig?.path === form.getAttribute("action");
  // The first message on a listing's page may call it "it"; after that, the chat keeps track.
  let justOpened = document.querySelector("[data-listing]")?.dataset.listing ?? "";
  let typed = "";
  let formInProgress = false;

  function scrollToLatest() {
    const last = waiting.hidden ? log.querySelector("#chat-turns > .chat-turn:last-of-type") : waiting;
    if (last) log.scrollTop = last.offsetTop - 12;
  }

  // Only matters on a narrow screen, where the panel is a sheet.
  function setOpen(open) {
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

  function applyEffects(effects) {
    restyle(effects.look);
    for (const slot of document.querySelectorAll("[data-slot]")) {
      slot.textContent = effects[slot.dataset.slot];
    }
    // Leaving would lose what they have typed; the reply has a link instead.
    if (effects.go && !formInProgress && !input.value) location.assign(effects.go);
  }

  chat.addEventListener("htmx:configRequest", (event) => {
    if (event.detail.verb !== "post") return;
    event.detail.parameters.viewing = justOpened;
    // Signing in from another tab replaces the token that this page was given.
    const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/);
    if (token) event.detail.parameters.csrfmiddlewaretoken = token[1];
  });

  chat.addEventListener("htmx:beforeRequest", (event) => {
    if (!isSay(event)) return;
    if (!waiting.hidden) return event.preventDefault();
    const pressed = event.detail.requestConfig.triggeringEvent?.submitter;
    typed = event.target === form ? input.value : "";
    waiting.firstElementChild.textContent = typed || pressed?.textContent;
    if (typed) input.value = "";
    waiting.hidden = false;
    error.hidden = true;
    setOpen(true);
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
    if (effects) {
      effects.remove();
      if (typed) justOpened = "";
      scrollToLatest();
      return applyEffects(effects.dataset);
    }
    const xhr = event.detail.xhr;
    const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    error.textContent = explained ? xhr.responseText : "That did not get through. Please try again.";
    error.hidden = false;
    input.value ||= typed;
  });

  chat.addEventListener("click", (event) => {
    if (event.target.closest(".chat-toggle")) setOpen(!chat.classList.contains("open"));
    if (event.target.closest("[data-chat-close]")) setOpen(false);
    if (event.target.closest("[data-chat-example]")) {
      input.value = event.target.textContent;
      form.requestSubmit();
    }
  });
  chat.addEventListener("keydown", (event) => event.key === "Escape" && setOpen(false));
  document.getElementById("page").addEventListener("input", (event) => {
    formInProgress ||= event.target.form?.method === "post";
  });
  scrollToLatest();
})();
