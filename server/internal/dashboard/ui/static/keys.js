// Single keys for what a reader does most. Each stands for a link or a button that is on the page too.

/** @type {(selector: string, within?: ParentNode) => HTMLElement | null} */
const find = (selector, within = document) => within.querySelector(selector);

/** Moves the focus through a list, and past its end to the next page's link.
 * @type {(step: number) => void} */
function move(step) {
  const items = [...document.querySelectorAll(".items > li")];
  const current = items.findIndex((item) => item.contains(document.activeElement));
  const inView = items.findIndex((item) => item.getBoundingClientRect().top >= 0);
  const item = items[current < 0 ? inView : Math.max(current + step, 0)];
  (item ? find(".headline", item) : find("[rel=next]"))?.focus();
  item?.scrollIntoView({ block: "nearest" });
}

/** Marks the list's focused article, or the one that is being read. In the review queue the next then comes up.
 * @type {(verdict: string) => void} */
function mark(verdict) {
  const article = find(".items > li:focus-within, article");
  if (!article) return;
  find(`.mark [value=${verdict}]`, article)?.click();
  if (article.closest("#queue") && verdict !== "none") move(1);
}

/** @type {Record<string, () => void>} */
const actions = {
  j: () => move(1),
  k: () => move(-1),
  y: () => mark("on"),
  n: () => mark("off"),
  u: () => mark("none"),
  v: () => find("#original")?.click(),
  "/": () => find("[type=search]")?.focus(),
};

/** @type {() => void} */
export function listenForKeys() {
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    if (!event.repeat || "jk".includes(event.key)) actions[event.key](); // a key held down marks only once
  });
}
