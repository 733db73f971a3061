// Requests that the script makes in the background.

/** Asks for a page, which is parsed but neither run nor shown.
 * @type {(url: URL | string, options: RequestInit) => Promise<{status: number, page: Document}>} */
export async function request(url, options) {
  const response = await fetch(url, { ...options, headers: { "Furrow-Script": "1" } });
  return { status: response.status, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

/** Says why a request gave no page. One that got no answer has the status 0.
 * @type {(status: number, page?: Document) => string} */
export function problemOf(status, page) {
  const otherwise = status === 403 ? "You are signed out. Reload the page to sign in." : "Furrow does not answer.";
  return page?.getElementById("problem")?.textContent ?? otherwise;
}

/** Puts one element in the place of another, and keeps the keyboard's focus at its place among the controls.
 * @type {(old: Element, fresh: Element) => void} */
export function replace(old, fresh) {
  /** @type {(within: Element) => HTMLElement[]} */
  const controls = (within) => [.../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll("a, button"))];
  const focused = controls(old).findIndex((control) => control.matches(":focus"));
  old.replaceWith(fresh);
  controls(fresh)[focused]?.focus({ preventScroll: true });
}
