// Keeps the user on the page when Furrow does not answer. The browser's own error page would lose what was typed.

import { showOutage } from "./live.js";

const patience = 5000;

/** @type {() => Promise<boolean>} */
async function answers() {
  const options = { method: "HEAD", signal: AbortSignal.timeout(patience) };
  const response = await fetch("icon.svg", options).catch(() => undefined);
  showOutage(response?.ok ? "" : "Furrow does not answer, so nothing was sent.");
  return response?.ok ?? false;
}

/** The form that has been let through. */
let cleared = new EventTarget();

/** Sends a form once Furrow is known to answer, and only once: a second click would repeat a change.
 * @type {(event: SubmitEvent) => Promise<void>} */
export async function sendWhenAnswered(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || event.defaultPrevented || form === cleared) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const isUp = await answers();
  cleared = form;
  if (isUp) form.requestSubmit(event.submitter);
  cleared = new EventTarget();
  // The user may stop the next page from loading.
  setTimeout(() => form.removeAttribute("aria-busy"), isUp && form.method === "post" ? 10_000 : 0);
}

/** Links are held up only during a known outage.
 * @type {(event: MouseEvent) => Promise<void>} */
export async function followWhenAnswered(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  const isOutage = document.getElementById("outage")?.hidden === false;
  if (!isOutage || !link || link.origin !== location.origin || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (await answers()) location.assign(link.href);
}
