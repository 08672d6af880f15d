import { ask } from "../pages/site.js";
import { keepPolling, livePart } from "./live.js";

const showRooms = livePart(document.getElementById("rooms"));

// A search reads far more of the list than its first page does, so it is not repeated.
if (!new URLSearchParams(location.search).get("q")) {
  keepPolling(async () => {
    const response = await ask(`/rooms/listing${location.search}`);
    showRooms((await response.json()).rooms);
  }, 4000);
}

const form = document.getElementById("new");

form.elements.review.addEventListener("change", ({ target }) => (form.elements.blind_opening.checked ||= target.checked));

// The server cannot give back a form that was too large to read, so it is stopped here.
form.addEventListener("input", () => {
  const PART_HEADER = 200;
  const sizes = [...new FormData(form).values()].map(
    (value) => new Blob([value.name ?? "", value.replaceAll?.("\n", "\r\n") ?? value]).size + PART_HEADER,
  );
  const isTooLarge = sizes.reduce((sum, size) => sum + size) > form.dataset.mostBytes;
  form.elements.files.setCustomValidity(isTooLarge ? form.dataset.tooLarge : "");
});
