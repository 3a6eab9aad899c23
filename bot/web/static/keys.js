// The keyboard. A key presses the same button that a finger would.

import { focusCard, lastDecided, stopEditing } from "./cards.js";
import { openChat } from "./chat.js";
import { home } from "./server.js";

const SEQUENCE_MS = 2000;
const help = document.querySelector("#keys");
const singleKeys = document.querySelector("#single-keys");
let goPressedAt = -Infinity;

function move(card, step) {
  const cards = [...document.querySelectorAll(".card")];
  const inSight = cards.find((other) => other.getBoundingClientRect().top > 0) ?? cards.at(-1);
  const next = card ? cards[cards.indexOf(card) + step] : inSight;
  if (next) focusCard(next);
  else if (step > 0) document.querySelector("[data-next]")?.focus();
}

function search() {
  const box = document.querySelector("#search");
  if (box) box.select();
  else location.assign(`${home}/articles#search`);
}

function escape(card) {
  const menu = document.querySelector(".menu[open]");
  if (menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (card?.matches(".editing")) {
    stopEditing(card);
  }
}

/** Only a card that has the focus is acted on, and only by a button that is in sight. */
function press(card, key) {
  const button = card?.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const inClosedMenu = button?.closest(".menu:not([open]) form");
  if (button?.offsetParent && !inClosedMenu) button.click();
}

const shortcuts = {
  j: (card) => move(card, 1),
  k: (card) => move(card, -1),
  o: (card) => card?.querySelector("h2 a")?.click(),
  u: (card) => press(card?.querySelector("[data-key=u]") ? card : lastDecided(), "u"),
  g: () => (goPressedAt = performance.now()),
  t: openChat,
  "/": search,
  "?": () => help.showModal(),
};

document.addEventListener("keydown", (event) => {
  const { target, ctrlKey, metaKey } = event;
  const card = target.closest(".card");
  const key = event.key?.toLowerCase();
  if (event.isComposing || target.closest("dialog")) return;
  if (key === "escape") return escape(card);
  if (key === "enter" && (ctrlKey || metaKey) && target.matches("textarea")) {
    return target.form.requestSubmit();
  }
  if (ctrlKey || metaKey || event.altKey || key?.length !== 1 || !singleKeys.checked) return;
  if (target.matches("input, textarea")) return;
  // A key that is held down must not approve the whole queue.
  if (event.repeat && !"jk".includes(key)) return;
  if (performance.now() - goPressedAt < SEQUENCE_MS) {
    goPressedAt = -Infinity;
    return document.querySelector(`[data-go="${CSS.escape(key)}"]`)?.click();
  }
  if (key !== " ") event.preventDefault();
  if (key in shortcuts) shortcuts[key](card);
  else if (card) press(card, key);
  else if ("aewcr".includes(key)) move(null, 0); // show which draft the next press acts on
});

document.querySelector("#open-keys").addEventListener("click", () => help.showModal());
singleKeys.checked = localStorage.getItem("single-keys") !== "off";
singleKeys.addEventListener("change", () => {
  localStorage.setItem("single-keys", singleKeys.checked ? "on" : "off");
});
