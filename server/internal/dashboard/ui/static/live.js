// Keeps a page current by short polls. An open stream in each tab would use up the browser's six connections.

import { problemOf, replace, request } from "./request.js";

const pollEvery = 1500;
const patience = 5000;

/** The ids of the articles that have arrived since the list was made.
 * @type {Set<string>} */
const arrivals = new Set();

/** Renews the elements that are marked data-live. One that is unchanged is left alone, with any selection in it,
 * and so is one whose form is being sent.
 * @type {(page: Document) => void} */
function renew(page) {
  for (const old of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(old.id);
    if (!fresh || old.closest("[aria-busy]") || old.querySelector("[aria-busy]")) continue;
    const opened = [...old.querySelectorAll("details")].map((details) => details.open);
    for (const [i, details] of [...fresh.querySelectorAll("details")].entries()) details.open = opened[i] ?? false;
    if (fresh.isEqualNode(old)) continue;
    replace(old, fresh);
    if (!fresh.hasAttribute("data-live")) document.body.dataset.renewFrom = page.body.dataset.renewFrom;
  }
}

/** Nothing moves under the reader: new articles are only announced, and a retracted one leaves its space.
 * @type {(list: HTMLElement, changes: HTMLElement) => void} */
function showChanges(list, changes) {
  list.dataset.cursor = changes.dataset.cursor;
  for (const change of changes.querySelectorAll("data")) {
    const listed = change.textContent === "true";
    const item = list.querySelector(`[data-id="${CSS.escape(change.value)}"]`);
    item?.classList.toggle("retracted", !listed);
    if (listed && !item) arrivals.add(change.value);
    else arrivals.delete(change.value);
  }
  const link = document.getElementById("arrivals");
  const text = `Show ${arrivals.size.toLocaleString("en")} new ${arrivals.size === 1 ? "article" : "articles"}`;
  if (link && link.textContent !== text) Object.assign(link, { textContent: text, hidden: arrivals.size === 0 });
}

/** While polls fail, no state is shown as if it were known.
 * @type {(problem: string) => void} */
export function showOutage(problem) {
  const banner = document.getElementById("outage");
  const text = problem && `${problem} This page may be out of date.`;
  if (banner && banner.textContent !== text) Object.assign(banner, { textContent: text, hidden: !problem });
  for (const state of problem ? document.querySelectorAll(".state") : []) {
    Object.assign(state, { className: "state", textContent: "State unknown" });
  }
}

/** @type {(from: string) => Promise<void>} */
async function poll(from) {
  const url = new URL(from, location.href);
  const list = document.getElementById("results");
  if (list?.dataset.cursor && !list.hasAttribute("data-live")) url.searchParams.set("after", list.dataset.cursor);
  const answer = await request(url, { signal: AbortSignal.timeout(patience) }).catch(() => undefined);
  if (answer?.status !== 200) {
    showOutage(problemOf(answer?.status ?? 0, answer?.page));
    return;
  }
  showOutage("");
  const changes = answer.page.getElementById("changes");
  if (list && changes) showChanges(list, changes);
  renew(answer.page);
}

/** A tab that is not looked at asks for nothing.
 * @type {() => Promise<void>} */
export async function keepCurrent() {
  let pause = pollEvery;
  while (document.body.dataset.renewFrom) {
    await new Promise((done) => {
      if (document.hidden) document.addEventListener("visibilitychange", done, { once: true });
      else setTimeout(done, pause);
    });
    const began = performance.now();
    await poll(document.body.dataset.renewFrom);
    pause = Math.min(pollEvery + 4 * (performance.now() - began), patience); // a costly page is asked for less often
  }
}
