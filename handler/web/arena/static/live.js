// Keeps a page in step with the server, for as long as someone is looking at it.

import { Refused, showLocalTimes } from "../pages/site.js";

const LONGEST_RETRY = 5000;

/**
 * Calls `update` every `interval` ms, one call at a time, and again at once while it returns true.
 * While `isComplete()`, the page has all that there is to show, so losing the server is no trouble.
 * Returns a function that asks for an update now.
 */
export function keepPolling(update, interval, { evenIfHidden = false, isComplete = () => false } = {}) {
  let timer;
  let isRunning = false;
  let isWanted = false;
  let failures = 0;

  async function poll() {
    clearTimeout(timer);
    isWanted = isRunning;
    if (isRunning || (document.hidden && (!evenIfHidden || isComplete()))) return;
    isRunning = true;
    let trouble = null;
    try {
      if (await update()) isWanted = true;
    } catch (error) {
      trouble = ["signed_out", "session_not_found"].includes(error.code) ? error.code : "offline";
      if (!(error instanceof Refused)) console.error(error);
    }
    isRunning = false;
    failures = trouble ? failures + 1 : 0;
    if (trouble === "offline" && isComplete()) trouble = null;
    for (const banner of document.querySelectorAll("[data-trouble]")) banner.hidden = banner.dataset.trouble !== trouble;
    if (trouble === "session_not_found") return;
    timer = setTimeout(poll, isWanted ? 0 : Math.min(interval * (failures || 1), LONGEST_RETRY));
  }

  document.addEventListener("visibilitychange", poll);
  addEventListener("online", poll);
  poll();
  return poll;
}

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  showLocalTimes(template.content);
  return template;
}

/** Returns a function that gives `element` new content, unless it is the same, keeping its open menu and the focus. */
export function livePart(element) {
  let shown = element.innerHTML.trim();
  return (html) => {
    const template = parse(html.trim());
    if (template.innerHTML === shown) return;
    shown = template.innerHTML;
    const open = element.querySelector("details[open]")?.id;
    const focused = element.contains(document.activeElement) && document.activeElement.id;
    element.replaceChildren(template.content);
    if (open) document.getElementById(open)?.setAttribute("open", "");
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  };
}
