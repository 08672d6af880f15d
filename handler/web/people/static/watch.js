// Follows a watched room. Once the link has ended, loading the page again says why.

import { keepPolling, parse } from "../arena/live.js";
import { ask } from "../pages/site.js";

const ENDED = ["link_revoked", "link_unknown", "host_away", "session_not_found"];

const log = document.getElementById("log");

keepPolling(async () => {
  const response = await ask(`${location.pathname}/updates?after=${log.lastElementChild?.dataset.id ?? 0}`).catch((error) => {
    if (ENDED.includes(error.code)) location.reload();
    throw error;
  });
  const news = await response.json();
  const page = document.documentElement;
  const isAtEnd = page.scrollHeight - page.scrollTop - page.clientHeight < 80;
  document.getElementById("status").textContent = news.status;
  log.append(parse(news.entries.join("")).content);
  if (isAtEnd && news.entries.length) page.scrollTop = page.scrollHeight;
  return news.has_more;
}, 2500);
