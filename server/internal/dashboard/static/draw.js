// Turns replies into elements. Text only ever becomes text nodes.

/** @import {Article, Crawl, Explanation, SearchResult, Source, Tally} from "./api.js" */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(value: string) => string} */
export const word = (value) => value.replace(/^(CRAWL_STATE|REASON|SOURCE_STATUS|SOURCE_HEALTH)_/, "").replaceAll("_", " ").toLowerCase();

/** @type {(count: string) => string} */
const number = (count) => Number(count).toLocaleString();

/** @type {(share: number) => string} */
const percent = (share) => `${Math.round(100 * share)}%`;

/** @type {(time?: string) => string} */
const moment = (time) => (time ? new Date(time).toLocaleString(undefined, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" }) : "–");

/** @type {(crawl: Crawl) => string} */
export const summary = (crawl) => `${word(crawl.state)} · ${number(crawl.progress.articles)} articles`;

/** @type {(crawl: Crawl) => HTMLElement[]} */
export const figures = ({ progress }) =>
  Object.entries({
    Articles: number(progress.articles),
    Pages: number(progress.pages),
    "Harvest rate": percent(progress.harvest_rate),
    Waiting: number(progress.waiting),
  }).map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value)));

/** @type {(crawl: Crawl) => HTMLElement[]} */
export function warnings(crawl) {
  const all = [...crawl.flagged_sources.map((source) => `${source.site} is ${word(source.health)}`), ...crawl.warnings];
  return (all.length > 4 ? [...all.slice(0, 3), `and ${all.length - 3} more; see Sources`] : all).map((text) => element("li", {}, text));
}

/** @type {(found: Article, text?: (Node | string)[]) => HTMLElement} */
export function article(found, text = [found.summary]) {
  const day = found.published_at && new Date(found.published_at).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
  const facts = [found.site, day, found.category, `relevance ${percent(found.relevance)}`, `score ${found.score}`];
  return element(
    "li",
    {},
    element("a", { href: found.url, target: "_blank", rel: "noreferrer" }, found.headline || found.url),
    element("small", {}, facts.filter(Boolean).join(" · ")),
    element("p", {}, ...text),
  );
}

/** @type {(found: SearchResult) => HTMLElement} */
export function result(found) {
  const bytes = new TextEncoder().encode(found.snippet);
  const cuts = [0, ...found.highlights.flatMap((span) => [span.start, span.end]), bytes.length];
  const parts = cuts.slice(1).map((end, i) => new TextDecoder().decode(bytes.slice(cuts[i], end)));
  return article(
    found.article,
    parts.map((part, i) => (i % 2 ? element("mark", {}, part) : part)),
  );
}

/** @type {(site: Source) => HTMLElement} */
export const source = (site) =>
  element(
    "tr",
    {},
    element("td", {}, site.site, element("small", {}, word(site.status))),
    element("td", { className: site.health_detail ? "ailing" : "" }, word(site.health), element("small", {}, site.health_detail)),
    element("td", { className: "figure" }, number(site.articles)),
    element("td", { className: "figure wide" }, percent(site.yield)),
    element("td", { className: "wide" }, moment(site.last_article_at)),
    element("td", { className: "wide" }, moment(site.next_visit_at)),
  );

/** @type {(tally: Tally) => HTMLElement} */
export const reason = (tally) => element("tr", {}, element("td", {}, word(tally.reason)), element("td", { className: "figure" }, number(tally.count)));

/** @type {(told: Explanation) => HTMLElement[]} */
export const explanation = (told) => [
  element("p", {}, element("strong", {}, word(told.reason).replace("unspecified", "never met")), `: ${told.detail}`),
  element("ol", {}, ...told.path.map((step) => element("li", {}, step))),
];
