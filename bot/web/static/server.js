// Talking to Kibitz, and showing what it says about the whole page.

export const home = document.body.dataset.home;
const PULSE_MS = 10_000;
const title = document.title;

/** Resolves to the answer's fields and `ok`. A failure has a `message`; nothing is thrown. */
export async function ask(address, options = {}) {
  try {
    const headers = { Accept: "application/json", ...options.headers };
    const response = await fetch(address, { ...options, headers });
    return { ...(await response.json()), ok: response.ok };
  } catch {
    return { ok: false, message: "Kibitz is not answering. Is it still running?" };
  }
}

export function announce(message) {
  document.querySelector("#announcer").textContent = message;
}

export function showWaiting(count) {
  const badge = document.querySelector("[data-waiting]");
  badge.textContent = count;
  badge.hidden = !count;
  document.title = count ? `(${count}) ${title}` : title;
  const words = document.querySelector("[data-waiting-words]");
  if (words) words.textContent = `${count.toLocaleString("en")} draft${count === 1 ? "" : "s"}`;
}

/** New drafts never move what the operator is reading: only an idle, empty queue reloads. */
async function takePulse() {
  const pulse = await ask(`${home}/pulse`);
  const offline = document.querySelector("#offline");
  offline.hidden = pulse.ok;
  if (!pulse.ok) {
    offline.firstElementChild.textContent = pulse.message;
    return;
  }
  showWaiting(pulse.waiting);
  const arrivals = document.querySelector("#arrivals");
  if (!arrivals) return;
  arrivals.hidden = pulse.newest <= Number(arrivals.dataset.newest);
  const isIdle = !document.querySelector(".card, dialog[open], details[open]");
  if (isIdle && (!arrivals.hidden || document.querySelector("#starting"))) location.replace(home);
}

showWaiting(Number(document.querySelector("[data-waiting]").textContent));
setInterval(takePulse, PULSE_MS);
document.addEventListener("visibilitychange", () => document.hidden || takePulse());
