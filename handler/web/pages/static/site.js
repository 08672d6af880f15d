// What every page can do, by data attributes alone: confirm, copy, download, and show local times.

const TIME_STYLES = {
  datetime: { dateStyle: "medium", timeStyle: "short" },
  date: { dateStyle: "medium" },
  time: { timeStyle: "short" },
};

export class Refused extends Error {
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** A fetch that throws `Refused`, with a sentence to show. Its `code` is undefined if the server did not answer. */
export async function ask(url, options) {
  const response = await fetch(url, { signal: AbortSignal.timeout(30_000), ...options }).catch(() => null);
  const refusal = response?.ok ? null : await response?.json().catch(() => null);
  const fields = options?.body instanceof URLSearchParams ? options.body : null;
  if (fields && (response?.ok || refusal?.error === "form_unanswered")) renewNonce(fields.get("nonce"));
  if (fields && refusal?.error === "signed_out") sendAsPage(url, fields);
  if (response?.ok) return response;
  throw new Refused(refusal?.error ? refusal.message : document.body.dataset.unreachable, refusal?.error);
}

/** A form keeps its nonce until it is known to have been answered, so that sending it again cannot act twice. */
function renewNonce(spent) {
  for (const input of document.getElementsByName("nonce")) {
    if (input.value === spent) input.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
  }
}

/** The server then asks for the key, and brings the form back. */
function sendAsPage(action, fields) {
  const form = Object.assign(document.createElement("form"), { method: "post", action, hidden: true });
  for (const [name, value] of fields) form.append(Object.assign(document.createElement("textarea"), { name, value }));
  document.body.appendChild(form).submit();
}

/** Makes a page on which a form came back like one that was opened and filled in by hand. */
function settle(banner) {
  history.replaceState(null, "", banner.dataset.cameBack);
  for (const box of banner.closest("form").querySelectorAll("textarea")) {
    Object.assign(box, { defaultValue: "", value: box.value });
  }
  const dialog = banner.closest("dialog");
  dialog?.close();
  dialog?.showModal();
}

let toastTimer;

export function toast(message, tone = "bad") {
  const element = document.getElementById("toast");
  element.className = `toast banner ${tone}`;
  element.textContent = message;
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), tone === "good" ? 1500 : 8000);
}

export function showLocalTimes(root) {
  const page = document.documentElement.lang;
  const locale = navigator.languages.find((language) => language.startsWith(page)) ?? page;
  const formats = {};
  for (const time of root.querySelectorAll("time[data-style]")) {
    const format = (formats[time.dataset.style] ??= new Intl.DateTimeFormat(locale, TIME_STYLES[time.dataset.style]));
    time.textContent = format.format(new Date(time.dateTime));
  }
}

async function copy(button) {
  // Browsers keep the clipboard from a page on plain http, unless it is on loopback.
  if (!navigator.clipboard) return prompt(button.ariaLabel ?? button.textContent, button.dataset.copy);
  await navigator.clipboard.writeText(button.dataset.copy);
  toast(document.body.dataset.copied, "good");
}

/** Follows `X-Next` to the last page. Nothing is saved unless every page came. */
async function download(link) {
  const parts = [];
  let name;
  for (let url = link.href; url; ) {
    const response = await ask(url, { headers: { "x-joins-parts": "1" } });
    const [, plain, encoded] = /filename="(.+)"(?:.*''(.+))?/.exec(response.headers.get("content-disposition"));
    name ??= encoded ? decodeURIComponent(encoded) : plain;
    parts.push(await response.blob());
    url = response.headers.get("x-next");
  }
  const href = URL.createObjectURL(new Blob(parts, { type: parts[0].type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-copy], a[data-download]");
  if (!control) return;
  event.preventDefault();
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  (control.matches("[data-copy]") ? copy : download)(control)
    .catch((error) => toast(error.message))
    .finally(() => (control.ariaBusy = null));
});

// By the second click of a double click, another form's button may have taken the place of the first.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.form?.method === "post") event.preventDefault();
});

document.addEventListener(
  "submit",
  (event) => {
    const question = event.target.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  },
  { capture: true },
);

showLocalTimes(document);
document.querySelectorAll("[data-came-back]").forEach(settle);
