// The pages come whole from the server and work without this. It keeps them current, and adds keys.

import { listenForKeys } from "./keys.js";
import { followWhenAnswered, sendWhenAnswered } from "./leaving.js";
import { keepCurrent } from "./live.js";
import { guardWaitingMarks, sendMark } from "./marks.js";
import { replace, request } from "./request.js";

/** A page that the Back button brings up again shows its forms as they were sent, not as they were left.
 * @type {() => void} */
function resetForms() {
  for (const form of document.forms) {
    form.ariaBusy = null;
    if (form.method === "get") form.reset();
  }
}

/** Emptying the box, as its cross does, brings back the list that goes with no words.
 * @type {(event: Event) => void} */
function searchWhenCleared({ target }) {
  if (target instanceof HTMLInputElement && !target.value && target.defaultValue && !target.required) {
    target.form?.requestSubmit();
  }
}

/** Fills a slow section from the page that its link leads to. If that fails, the link stays.
 * @type {(link: Element) => Promise<void>} */
async function fillSection(link) {
  const section = link.closest("section");
  const answer = await request(link.getAttribute("href") ?? "", {}).catch(() => undefined);
  const fresh = section && answer?.page.getElementById(section.id);
  if (fresh) replace(section, fresh);
}

document.querySelectorAll("[data-fill]").forEach(fillSection);
addEventListener("submit", sendMark);
addEventListener("submit", sendWhenAnswered);
addEventListener("click", followWhenAnswered);
addEventListener("pageshow", (event) => event.persisted && resetForms());
for (const box of document.querySelectorAll("[type=search]")) box.addEventListener("search", searchWhenCleared);
guardWaitingMarks();
listenForKeys();
keepCurrent();
