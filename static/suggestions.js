// Keeps the similar listings and the suggested category in step with the title, and the
// category's fields in step with the category.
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
    showFields();
  }

  function showFields() {
    const group = document.getElementById("category-fields");
    const fields = [...group.querySelectorAll("[data-categories]")];
    for (const field of fields) field.hidden = !(category.value && field.dataset.categories.split(" ").includes(category.value));
    group.hidden = fields.every((field) => field.hidden);
  }

  title.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  });

  category.addEventListener("change", () => {
    isChosen = true;
    badge.hidden = true;
    showFields();
  });

  // Back and reload can restore another category than the page was drawn with.
  window.addEventListener("pageshow", showFields);
})();
