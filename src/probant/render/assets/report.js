"use strict";
const filters = document.getElementById("filters");
const links = new Map([...document.querySelectorAll(".report a")].map((link) => [link.hash.slice(1), link]));
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function filter() {
  const form = new FormData(filters);
  const verdicts = form.getAll("verdict"), tier = form.get("tier"), words = folded(form.get("words").trim());
  const shows = (card) => verdicts.includes(card.dataset.verdict)
    && (!tier || card.dataset.tier === tier)
    && (!words || folded(card.textContent).includes(words));
  const results = document.querySelectorAll(".result");
  let shown = 0;
  for (const result of results) {
    const cards = result.querySelectorAll(".claim"), before = shown;
    for (const card of cards) {
      card.hidden = !shows(card);
      links.get(card.id).classList.toggle("out", card.hidden);
      if (!card.hidden) shown += 1;
    }
    result.hidden = results.length > 1 && cards.length > 0 && shown === before;
  }
  filters.elements.shown.value = shown;
}

function reveal(hash) {
  const card = document.getElementById(hash.slice(1));
  if (!card?.matches(".claim")) return;
  card.hidden = false;
  card.open = true;
}

if (filters) {
  filters.hidden = false;
  filters.addEventListener("input", filter);
  filters.addEventListener("submit", (event) => event.preventDefault());
}
document.addEventListener("click", (event) => reveal(event.target.closest(".report a")?.hash ?? ""));
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((card) => { card.open = true; }));
reveal(location.hash);
