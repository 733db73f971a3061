// The page's behaviour. The address holds the chosen crawl and view, so that both survive a reload.

import { call, Refusal, stream } from "./api.js";
import * as draw from "./draw.js";

/** @import {Crawl} from "./api.js" */

const refreshEvery = 1000;
const sourcesEvery = 5000;
const maxArticles = 50;

/** @type {Crawl[]} */
let crawls = [];
/** Ends the work of the view that is shown. */
let showing = new AbortController();
let shown = "";

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(ms: number) => Promise<void>} */
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

/** @type {() => {crawl?: Crawl, view: string, query: string}} */
function place() {
  const asked = new URLSearchParams(location.hash.slice(1));
  return { crawl: crawls.find((c) => c.name === asked.get("crawl")) ?? crawls[0], view: asked.get("view") ?? "articles", query: asked.get("query") ?? "" };
}

/** @type {(view: string, query?: string) => void} */
function go(view, query = "") {
  location.hash = new URLSearchParams({ crawl: place().crawl?.name ?? "", view, query }).toString();
}

/** Leaves an element alone unless it has changed, which keeps selections and screen readers quiet.
 * @type {(id: string, ...children: (Node | string)[]) => void} */
function fill(id, ...children) {
  const next = draw.element("div", {}, ...children);
  if (next.innerHTML !== byId(id).innerHTML) byId(id).replaceChildren(...next.childNodes);
}

const unreachable = "The coordinator does not answer. Trying again…";

/** @type {(problem: string) => void} */
function say(problem) {
  byId("problem").hidden = !problem;
  fill("problem", problem);
}

/** Runs some work, shows what goes wrong, and reports whether all went well.
 * @type {(work: () => Promise<unknown>) => Promise<boolean>} */
async function attempt(work) {
  try {
    await work();
    return true;
  } catch (error) {
    if (error instanceof Refusal && error.code === "Unauthenticated") askForToken();
    else if (error instanceof Refusal && error.code !== "Unavailable") say(error.message);
    else if (!(error instanceof DOMException && error.name === "AbortError")) say(unreachable);
    return false;
  }
}

/** @type {() => void} */
function askForToken() {
  if (sessionStorage.getItem("token")) say("The coordinator does not know that token.");
  sessionStorage.removeItem("token");
  byId("app").hidden = true;
  byId("sign-in").hidden = false;
}

/** @type {() => Promise<void>} */
async function refresh() {
  if (byId("app").hidden) document.body.classList.toggle("read-only", (await call("GetServer", {})).read_only);
  crawls = (await call("ListCrawls", { page_size: 1000 })).crawls;
  if (byId("problem").textContent === unreachable) say("");
  byId("sign-in").hidden = true;
  byId("app").hidden = false;
  show();
}

/** The links stay while their text changes, so that the focus does too.
 * @type {(chosen?: Crawl) => void} */
function showCrawls(chosen) {
  const list = byId("crawls");
  while (list.children.length > crawls.length) list.lastElementChild?.remove();
  crawls.forEach((crawl, i) => {
    const item = list.children[i] ?? list.appendChild(draw.element("li", {}, draw.element("a", { id: `crawl-${i}` })));
    Object.assign(item.children[0], { href: `#${new URLSearchParams({ crawl: crawl.name })}`, ariaCurrent: String(crawl === chosen) });
    fill(`crawl-${i}`, crawl.name, draw.element("small", {}, draw.summary(crawl)));
  });
}

/** @type {() => void} */
function show() {
  const { crawl, view, query } = place();
  showCrawls(crawl);
  byId("empty").hidden = Boolean(crawl);
  byId("crawl").hidden = !crawl;
  if (!crawl) {
    byId("new").setAttribute("open", "");
    return;
  }
  const state = draw.word(crawl.state);
  fill("name", crawl.name);
  fill("state", crawl.state_detail ? `${state}: ${crawl.state_detail}` : state);
  fill("toggle", state === "running" ? "Pause" : "Resume");
  fill("figures", ...draw.figures(crawl));
  fill("warnings", ...draw.warnings(crawl));
  fill("reasons", ...crawl.progress.reasons.map(draw.reason));
  byId("toggle").hidden = byId("stop").hidden = state === "cancelled";
  byId("feed").setAttribute("href", `feeds/${encodeURIComponent(crawl.name)}.atom`);
  for (const button of byId("views").querySelectorAll("button")) {
    button.ariaCurrent = String(button.value === view);
    byId(button.value).hidden = button.value !== view;
  }
  const wanted = JSON.stringify([crawl.name, view, query]);
  if (wanted !== shown) {
    shown = wanted;
    showing.abort();
    showing = new AbortController();
    load(crawl.name, view, query, showing.signal);
  }
}

/** Fills a view, and tries again for as long as it is shown.
 * @type {(crawl: string, view: string, query: string, signal: AbortSignal) => Promise<void>} */
async function load(crawl, view, query, signal) {
  fill("explanation");
  byId("search").querySelector("input")?.setAttribute("value", query);
  /** @type {Record<string, () => Promise<void>>} */
  const views = {
    articles: () => (query ? search(crawl, query, signal) : follow(crawl, signal)),
    sources: () => watchSources(crawl, signal),
    words: () => drawWords(crawl, signal),
  };
  while (views[view] && !signal.aborted && !(await attempt(views[view]))) await sleep(refreshEvery);
}

/** @type {(crawl: string, signal: AbortSignal) => Promise<void>} */
async function follow(crawl, signal) {
  const filter = { crawl };
  const latest = await call("ListArticles", { filter, newest_first: true, page_size: maxArticles }, signal);
  fill("listing", "The latest first. New ones appear as they are found.");
  fill("list", ...latest.articles.map((article) => draw.article(article)));
  // A proxy may end the stream at any time, as if it were complete.
  for (let after = latest.cursor; ; await sleep(refreshEvery)) {
    for await (const { article, cursor } of stream("StreamArticles", { filter, after, follow: true }, signal)) {
      after = cursor;
      if (article) byId("list").prepend(draw.article(article));
      byId("list").children[maxArticles]?.remove();
    }
  }
}

/** @type {(crawl: string, query: string, signal: AbortSignal) => Promise<void>} */
async function search(crawl, query, signal) {
  const { results } = await call("SearchArticles", { query, filter: { crawl }, page_size: maxArticles }, signal);
  fill("listing", results.length ? `The best matches for “${query}”.` : `No article matches “${query}”.`);
  fill("list", ...results.map(draw.result));
}

/** @type {(crawl: string, signal: AbortSignal) => Promise<void>} */
async function watchSources(crawl, signal) {
  for (; ; await sleep(sourcesEvery)) {
    const { sources } = await call("ListSources", { crawl, page_size: 1000 }, signal);
    // The flagged ones come with the crawl, and so are here even if it has more sites than one page holds.
    const unlisted = (place().crawl?.flagged_sources ?? []).filter((flagged) => !sources.some((source) => source.site === flagged.site));
    const all = [...unlisted, ...sources].sort((a, b) => Number(!a.health_detail) - Number(!b.health_detail) || Number(b.articles) - Number(a.articles));
    fill("source-rows", ...all.map(draw.source));
  }
}

/** @type {(crawl: string, signal: AbortSignal) => Promise<void>} */
async function drawWords(crawl, signal) {
  const { content } = await call("RenderReport", { crawl, kind: "REPORT_KIND_WORD_CLOUD" }, signal);
  URL.revokeObjectURL(byId("cloud").getAttribute("src") ?? "");
  byId("cloud").setAttribute("src", URL.createObjectURL(new Blob([content], { type: "image/svg+xml" })));
}

/** @type {(id: string, work: (field: (name: string) => string, crawl: string) => Promise<unknown>) => void} */
function on(id, work) {
  const target = byId(id);
  target.addEventListener(target instanceof HTMLFormElement ? "submit" : "click", async (event) => {
    event.preventDefault();
    say("");
    const data = target instanceof HTMLFormElement ? new FormData(target) : new FormData();
    if (await attempt(() => work((name) => String(data.get(name) ?? "").trim(), place().crawl?.name ?? ""))) await attempt(refresh);
  });
}

on("sign-in", async (field) => sessionStorage.setItem("token", field("token")));
on("search", async (field) => go("articles", field("query")));
on("toggle", (_, name) => call(place().crawl?.state === "CRAWL_STATE_RUNNING" ? "PauseCrawl" : "ResumeCrawl", { name }));
on("stop", async (_, name) => confirm(`Stop ${name} for good? Its articles stay.`) && call("CancelCrawl", { name }));
on("ask", async (field, crawl) => fill("explanation", ...(await call("ExplainUrl", { url: field("url"), crawl })).explanations.flatMap(draw.explanation)));
on("report", async (_, crawl) => {
  const { content } = await call("RenderReport", { crawl });
  draw.element("a", { href: URL.createObjectURL(new Blob([content], { type: "text/html" })), download: `${crawl}.html` }).click();
});
on("start", async (field) => {
  const { crawl } = await call("StartCrawl", {
    name: field("name"),
    keywords: field("keywords").split(",").filter(Boolean),
    seeds: field("seeds").split(/\s+/).filter(Boolean),
    max_pages: field("max_pages") || "0",
    scope: field("web") ? "SCOPE_WEB" : "SCOPE_SEEDS",
    watch: Boolean(field("watch")),
  });
  byId("new").removeAttribute("open");
  byId("new").querySelector("summary")?.focus();
  location.hash = new URLSearchParams({ crawl: crawl.name }).toString();
});
for (const button of byId("views").querySelectorAll("button")) button.addEventListener("click", () => go(button.value));
addEventListener("hashchange", show);

for (; ; await sleep(refreshEvery)) {
  if (byId("sign-in").hidden) await attempt(refresh);
}
