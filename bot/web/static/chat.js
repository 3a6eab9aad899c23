// The chat pane. A conversation belongs to one tab: only that tab knows its random name.

import { ask, home } from "./server.js";

const KEPT_LINES = 200;
const pane = document.querySelector("#chat");
const transcript = document.querySelector("#transcript");
const form = document.querySelector("#say");
const storageKey = `chat ${home}`;
let conversation = JSON.parse(sessionStorage.getItem(storageKey)) ?? newConversation();
let turn = Promise.resolve(); // messages are sent one at a time, in order

function newConversation() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  return { name: bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(""), lines: [] };
}

function show({ speaker, runs }) {
  const line = Object.assign(document.createElement("p"), { className: speaker, dir: "auto" });
  for (const [textContent, href] of runs) {
    const link = { textContent, href, target: "_blank", rel: "noopener noreferrer" };
    line.append(href ? Object.assign(document.createElement("a"), link) : textContent);
  }
  transcript.append(line);
  transcript.scrollTop = transcript.scrollHeight;
}

function record(speaker, runs) {
  conversation.lines = [...conversation.lines, { speaker, runs }].slice(-KEPT_LINES);
  sessionStorage.setItem(storageKey, JSON.stringify(conversation));
  show({ speaker, runs });
}

function say(message) {
  const { name } = conversation;
  record("you", [[message]]);
  turn = turn.then(async () => {
    transcript.classList.add("awaiting");
    const answer = await ask(`${home}/chat`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ conversation: name, message }),
    });
    transcript.classList.remove("awaiting");
    if (name !== conversation.name) return;
    if (answer.ok) answer.replies.forEach((runs) => record("bot", runs));
    else show({ speaker: "problem", runs: [[answer.message]] });
  });
  form.elements.message.focus();
}

export function openChat() {
  // On a phone it covers the page, so the page must be out of reach.
  if (!pane.open) matchMedia("(width <= 48rem)").matches ? pane.showModal() : pane.show();
  transcript.scrollTop = transcript.scrollHeight;
  form.elements.message.focus();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const message = form.elements.message.value.trim();
  form.reset();
  if (message) say(message);
});
document.querySelector("#openers").addEventListener("click", ({ target }) => {
  if (target.matches("button")) say(target.textContent);
});
document.querySelector("#restart-chat").addEventListener("click", () => {
  conversation = newConversation();
  sessionStorage.removeItem(storageKey);
  transcript.replaceChildren();
  form.elements.message.focus();
});
document.querySelector("#open-chat").addEventListener("click", () => {
  pane.open ? pane.close() : openChat();
});
pane.addEventListener("keydown", ({ key }) => key === "Escape" && pane.close());
conversation.lines.forEach(show);
