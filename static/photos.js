// Lets a seller add photos in several goes, see them, and hear of a limit before uploading.
"use strict";

(() => {
  const MEGABYTE = 1024 * 1024;
  const input = document.getElementById("id_photos");
  const list = document.getElementById("new-photos");
  const { maxPhotos, maxMegabytes, maxRequestBytes } = input.dataset;
  const chosen = new Map();

  function problem(files) {
    const large = files.find((file) => file.size > maxMegabytes * MEGABYTE);
    if (large) return `${large.name} is over ${maxMegabytes} MB. Please remove it.`;
    const kept = input.form.querySelectorAll("[name=keep]:checked").length;
    if (kept + files.length > maxPhotos) return `A listing can have at most ${maxPhotos} photos.`;
    const room = Math.floor(maxRequestBytes / MEGABYTE) - 1;
    if (files.reduce((sum, file) => sum + file.size, 0) > room * MEGABYTE) {
      return `That is over ${room} MB at once. Remove a photo, and add it afterwards with Edit.`;
    }
    return "";
  }

  function sync() {
    const transfer = new DataTransfer();
    for (const file of chosen.keys()) transfer.items.add(file);
    input.files = transfer.files;
    list.replaceChildren(...chosen.values());
    list.hidden = chosen.size === 0;
    input.setCustomValidity(problem([...chosen.keys()]));
    input.reportValidity();
  }

  function preview(file) {
    const item = document.createElement("li");
    const image = document.createElement("img");
    const remove = document.createElement("button");
    Object.assign(remove, { type: "button", textContent: "Remove", ariaLabel: `Remove ${file.name}` });
    remove.addEventListener("click", () => {
      URL.revokeObjectURL(image.src);
      chosen.delete(file);
      sync();
      input.focus();
    });
    // A browser that cannot show the format shows the name instead.
    Object.assign(image, { src: URL.createObjectURL(file), alt: file.name });
    item.append(image, remove);
    return item;
  }

  function addSelection() {
    for (const file of input.files) if (!chosen.has(file)) chosen.set(file, preview(file));
    sync();
  }

  input.addEventListener("change", addSelection);
  // Going back restores the selection without a change event.
  window.addEventListener("pageshow", () => chosen.size || addSelection());
  for (const box of input.form.querySelectorAll("[name=keep]")) box.addEventListener("change", sync);
})();
