// Opens an attached file over the room, at a finding's line, and moves between the log and the findings.

import { ask, toast } from "../pages/site.js";

function reveal(target) {
  document.querySelector(".revealed")?.classList.remove("revealed");
  target?.classList.add("revealed");
  target?.scrollIntoView({ block: "center" });
}

async function showFile(link) {
  const page = new DOMParser().parseFromString(await (await ask(link.href)).text(), "text/html");
  const viewer = document.getElementById("viewer");
  document.getElementById("file").replaceWith(page.getElementById("file"));
  viewer.showModal();
  viewer.scrollTop = 0;
  reveal(document.getElementById(link.hash.slice(1)));
}

function showPane(hash) {
  for (const tab of document.querySelectorAll("#panes a")) tab.ariaCurrent = tab.hash === hash ? "true" : null;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-file], a.to-finding, #panes a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.matches("[data-file]")) return showFile(link).catch((error) => toast(error.message));
  if (link.matches("#panes a")) return showPane(link.hash);
  showPane("#findings");
  reveal(document.getElementById(link.hash.slice(1)));
});
