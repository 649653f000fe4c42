// Uploads each photo as it is chosen, and rearranges photos without a trip to the server.
// The preview is the server's own, so it shows HEIC too, and the right way up.
"use strict";

(() => {
  const MEGABYTE = 1024 * 1024;
  const [input, list, errors, news] = ["id_photos", "photos", "photo-errors", "photo-news"].map((id) =>
    document.getElementById(id),
  );
  const { form } = input;
  const { url, maxPhotos, maxMegabytes } = input.dataset;
  let uploads = Promise.resolve();

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const button = (item, name) => item.querySelector(`[name=${name}]`);

  function renumber() {
    const items = [...list.querySelectorAll("[data-photo]")];
    items.forEach((item, index) => {
      const name = `photo ${index + 1}`;
      item.querySelector("img").alt = `Photo ${index + 1}`;
      Object.assign(button(item, "earlier"), { ariaLabel: `Move ${name} earlier`, disabled: !index });
      Object.assign(button(item, "later"), { ariaLabel: `Move ${name} later`, disabled: index === items.length - 1 });
      button(item, "remove").ariaLabel = `Remove ${name}`;
    });
    return items;
  }

  async function send(file) {
    const body = new FormData();
    body.append("photo", file);
    body.append("csrfmiddlewaretoken", currentCsrfToken());
    const response = await fetch(url, { method: "POST", body }).catch(() => null);
    if (response?.ok) return element("template", { innerHTML: await response.text() }).content;
    const refusal = await response?.json().catch(() => null);
    const cause = response ? `The site answered with error ${response.status}.` : "The connection failed.";
    throw new Error(refusal?.error ?? `${file.name} was not added. ${cause} Please choose it again.`);
  }

  function add(file) {
    const refuse = (textContent) => errors.append(element("p", { textContent }));
    if (file.size > maxMegabytes * MEGABYTE) {
      return refuse(`${file.name} was not added. A photo can be at most ${maxMegabytes} MB.`);
    }
    if (list.children.length >= maxPhotos) {
      return refuse(`${file.name} was not added. A listing can have at most ${maxPhotos} photos.`);
    }
    const place = element("li", { className: "uploading", textContent: "Uploading…" });
    list.append(place);
    // One at a time: a new visitor's first upload starts the session that the rest belong to.
    uploads = uploads
      .then(() => send(file))
      .then((item) => {
        place.replaceWith(item);
        news.textContent = `${file.name} is photo ${renumber().length}.`;
      })
      .catch((error) => {
        place.remove();
        refuse(error.message);
      });
  }

  function addSelection() {
    const files = [...input.files];
    if (!files.length) return;
    input.value = "";
    errors.replaceChildren();
    files.forEach(add);
  }

  input.addEventListener("change", addSelection);
  // Files can be chosen before this script runs, and going back restores them without an event.
  window.addEventListener("pageshow", addSelection);

  list.addEventListener("click", (event) => {
    const pressed = event.target.closest("button");
    if (!pressed) return;
    event.preventDefault();
    const item = pressed.closest("li");
    // The neighbour is what moves, so that the pressed button keeps the focus.
    if (pressed.name === "earlier") item.after(item.previousElementSibling);
    else if (pressed.name === "later") item.before(item.nextElementSibling);
    else item.remove();
    const items = renumber();
    const place = items.indexOf(item) + 1;
    news.textContent = place ? `It is now photo ${place} of ${items.length}.` : "The photo is removed.";
    if (!place) input.focus();
    else if (pressed.disabled) item.querySelector("button:enabled").focus();
  });

  let waitingButton;
  form.addEventListener("submit", async (event) => {
    if (!list.querySelector(".uploading")) return;
    event.preventDefault();
    event.stopPropagation();
    const isWaiting = waitingButton !== undefined;
    waitingButton = event.submitter;
    if (isWaiting) return;
    const refused = errors.children.length;
    news.textContent = "Waiting for the photos to upload.";
    form.ariaBusy = "true";
    while (list.querySelector(".uploading")) await uploads;
    form.ariaBusy = null;
    const submitter = waitingButton;
    waitingButton = undefined;
    // A seller should see that a photo was refused before the listing goes out without it.
    if (errors.children.length > refused) input.focus();
    else form.requestSubmit(submitter);
  });
})();
