// Deciding on drafts without leaving the page. The server writes all the markup.

import { announce, ask, home, showWaiting } from "./server.js";

const COUNT_DELAY_MS = 120;
const TOUCH = matchMedia("(pointer: coarse)");
const decided = []; // the ids of cards, for Undo
const counts = new WeakMap(); // each textarea's pending count

export function focusCard(card) {
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

export function lastDecided() {
  const cards = decided.map((id) => document.getElementById(id));
  return cards.findLast((card) => card.querySelector("[data-key=u]"));
}

export function stopEditing(card) {
  const textarea = card.querySelector("textarea");
  textarea.value = card.querySelector(".post").textContent;
  card.classList.remove("editing");
  recount(textarea);
  focusCard(card);
}

function startEditing(card) {
  card.classList.add("editing");
  placeCaret(card.querySelector("textarea"));
}

/** At the end of the words, before the link. */
function placeCaret(textarea) {
  const end = textarea.value.replace(/\s*https?:\/\/\S+$/, "").length;
  textarea.focus();
  textarea.setSelectionRange(end, end);
}

function recount(textarea) {
  clearTimeout(counts.get(textarea));
  const count = async () => {
    const text = textarea.value;
    const body = new URLSearchParams({ text, draft: textarea.dataset.draft });
    const answer = await ask(`${home}/length`, { method: "POST", body });
    if (answer.ok && text === textarea.value) textarea.nextElementSibling.innerHTML = answer.lengths;
  };
  counts.set(textarea, setTimeout(count, COUNT_DELAY_MS));
}

function showProblem(holder, message) {
  holder.querySelector(".problem")?.remove();
  const problem = Object.assign(document.createElement("p"), { className: "problem" });
  problem.setAttribute("role", "alert");
  problem.textContent = message;
  [...holder.querySelectorAll(".actions")].at(-1).before(problem);
}

function replaceCard(old, answer) {
  const hadFocus = old.contains(document.activeElement) || document.activeElement === document.body;
  const wasWaiting = old.matches(".waiting");
  old.outerHTML = answer.card;
  const card = document.getElementById(old.id);
  const isDecided = answer.ok && wasWaiting && !card.matches(".waiting");
  if (isDecided) decided.push(card.id);
  showWaiting(answer.waiting);
  if (answer.ok) announce(`${answer.message} ${card.querySelector(".post").textContent}`);
  if (!hadFocus) return;
  focusCard((isDecided && document.querySelector(`#${card.id} ~ .waiting`)) || card);
  // Or on a phone the next draft would push Undo out of sight.
  if (isDecided && TOUCH.matches) card.scrollIntoView({ block: "nearest" });
  if (card.matches(".editing")) startEditing(card);
}

async function submit(form, button, holder) {
  const body = new URLSearchParams(new FormData(form, button));
  if (holder.matches(".card:not(.editing)")) body.delete("text");
  holder.setAttribute("aria-busy", "true");
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const answer = await ask(address, { method: "POST", body });
  holder.removeAttribute("aria-busy");
  if (answer.card) {
    replaceCard(holder, answer);
  } else if (answer.go) {
    form.reset();
    location.assign(answer.go);
  } else {
    showProblem(holder, answer.message);
  }
}

document.addEventListener("submit", (event) => {
  const holder = event.target.closest(".card, .story-row");
  if (!holder) return;
  event.preventDefault();
  if (!holder.hasAttribute("aria-busy")) submit(event.target, event.submitter, holder);
});

document.addEventListener("click", (event) => {
  const { target } = event;
  // The second half of a double click would land on whatever took the button's place.
  if (event.detail > 1 && target.closest(".card button")) return event.preventDefault();
  if (target.closest("[data-key=u]")) focusCard(target.closest(".card"));
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  if (target.closest("[data-edit]")) startEditing(target.closest(".card"));
  if (target.closest("[data-cancel]")) stopEditing(target.closest(".card"));
});

document.addEventListener("input", ({ target }) => target.matches("textarea") && recount(target));

document.addEventListener(
  "toggle",
  ({ target }) => {
    if (!target.open) return;
    if (target.matches(".story-row details")) placeCaret(target.querySelector("textarea"));
    if (target.matches(".menu")) target.lastElementChild.scrollIntoView({ block: "nearest" });
  },
  true,
);

addEventListener("beforeunload", (event) => {
  const open = [...document.querySelectorAll(".editing textarea, .story-row textarea")];
  if (open.some((textarea) => textarea.value !== textarea.defaultValue)) event.preventDefault();
});
