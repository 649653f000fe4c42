// Keeps the similar listings and the suggested category in step with the title.
"use strict";

(() => {
  const PAUSE_MS = 500;
  const form = document.getElementById("listing-form");
  const [title, category, badge] = ["id_title", "id_category", "suggested"].map((id) => document.getElementById(id));
  const url = new URL(form.dataset.suggestions, location);
  let isChosen = Boolean(category.value) && badge.hidden;
  let timer;

  async function refresh() {
    const asked = title.value;
    url.searchParams.set("title", asked);
    const response = await fetch(url).catch(() => null);
    const html = response?.ok && (await response.text());
    if (!html || asked !== title.value) return;
    document.getElementById("suggestions").outerHTML = html;
    if (isChosen) return;
    category.value = document.getElementById("suggestions").dataset.category;
    badge.hidden = !category.value;
  }

  title.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  });

  category.addEventListener("change", () => {
    isChosen = true;
    badge.hidden = true;
  });
})();
