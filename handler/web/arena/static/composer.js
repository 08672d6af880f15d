// The moderator's message box. A draft outlives a reload, and is cleared only once the server has taken it.

const form = document.getElementById("composer");
const box = form.elements.content;

function noteDraft() {
  box.rows = Math.min(box.value.split("\n").length, 8);
  if (box.value) sessionStorage.setItem(form.action, box.value);
  else sessionStorage.removeItem(form.action);
}

export const isClosed = () => form.querySelector("fieldset").disabled;

export function setOpen(isOpen) {
  form.querySelector("fieldset").disabled = !isOpen;
}

export async function sendDraft(post) {
  const content = box.value;
  await post({ content, nonce: form.elements.nonce.value });
  if (box.value.startsWith(content)) box.value = box.value.slice(content.length);
  noteDraft();
}

box.addEventListener("input", noteDraft);
box.addEventListener("keydown", (event) => {
  // Enter also picks a candidate in a Chinese input method (229, in Safari), and breaks the line on a phone.
  const isTyping = event.shiftKey || event.isComposing || event.keyCode === 229 || matchMedia("(pointer: coarse)").matches;
  if (event.key !== "Enter" || isTyping) return;
  event.preventDefault();
  form.requestSubmit();
});

box.value ||= sessionStorage.getItem(form.action) ?? "";
noteDraft();
