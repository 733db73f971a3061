// Sends marks in the background, so that the user can go on while the topic is fitted.

import { problemOf, replace, request } from "./request.js";

/** Marks go one after another, which keeps their order and takes only one of the browser's connections. */
let queue = Promise.resolve();
let waiting = 0;

const askEvery = 700;
let following = false;

/** @type {(form: Element, text: string) => void} */
function say(form, text) {
  form.querySelector("output")?.replaceChildren(text);
}

/** @type {(holder: Element, action: string, body: URLSearchParams) => Promise<void>} */
async function send(holder, action, body) {
  const answer = await request(action, { method: "POST", body, keepalive: true }).catch(() => undefined);
  const form = holder.querySelector(".mark");
  const fresh = answer?.page.querySelector(".mark");
  if (form && fresh) replace(form, fresh);
  else if (form) say(form, `Not marked. ${problemOf(answer?.status ?? 0, answer?.page)}`);
}

/** A mark has the whole archive judged again, so all that the page says of a verdict may be out of date.
 * @type {() => Promise<void>} */
async function renewVerdicts() {
  const from = document.body.dataset.judgedFrom;
  const answer = from ? await request(from, {}).catch(() => undefined) : undefined;
  for (const old of document.querySelectorAll("[data-judged]")) {
    const fresh = answer?.page.getElementById(old.id);
    if (fresh) replace(old, fresh);
  }
}

/** Asks what each mark has changed, until the archive has been judged by them all.
 * @type {() => Promise<void>} */
async function followPending() {
  if (following) return;
  following = true;
  /** @type {() => HTMLElement | null} */
  const next = () => document.querySelector(".mark[data-pending]");
  for (let form = next(); form; form = next()) {
    const answer = await request(form.dataset.pending ?? "", {}).catch(() => undefined);
    const fresh = answer?.page.querySelector(".mark:not([data-pending])");
    if (!fresh) await new Promise((done) => setTimeout(done, askEvery));
    else if (form.isConnected && form.dataset.pending) replace(form, fresh);
    if (fresh && !next()) await renewVerdicts();
  }
  following = false;
}

/** @type {(event: SubmitEvent) => void} */
export function sendMark(event) {
  const form = event.target;
  const holder = form instanceof HTMLFormElement && form.matches(".mark") && form.parentElement;
  if (!holder || !(event.submitter instanceof HTMLButtonElement)) return;
  event.preventDefault();
  const body = new URLSearchParams({ verdict: event.submitter.value });
  say(form, "Marking…");
  delete form.dataset.pending;
  waiting++;
  queue = queue.then(async () => {
    await send(holder, form.action, body);
    if (waiting === 1) await renewVerdicts();
    waiting--;
    followPending();
  });
}

/** A link that is followed while marks wait would lose them, so it waits too. Anything else asks the user.
 * @type {() => void} */
export function guardWaitingMarks() {
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!waiting || !link || link.target || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    link.ariaBusy = "true";
    queue.then(() => location.assign(link.href));
  });
  addEventListener("beforeunload", (event) => waiting > 1 && event.preventDefault());
}
