"use strict";
// Other people's text only ever enters the page as text nodes.
const byId = (id) => document.getElementById(id);
const button = (name) => document.querySelector(`[data-do="${name}"]`);
const root = document.documentElement;
const KEYS = { y: "supported", o: "supported", n: "unsupported", s: "skipped", u: "undo", c: "note", v: "source" };
let state = null;
let busy = false;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const highlighted = (parts) => parts.map((part, index) => (index % 2 ? element("mark", "", part) : part));

function fill(id, text) {
  byId(id).hidden = !text;
  byId(id).querySelector("span").textContent = text;
}

function show(next) {
  if (!next) return;
  state = next;
  const { exhibit } = state;
  Object.assign(byId("bar"), { max: state.total, value: state.done });
  byId("feedback").textContent = state.feedback;
  byId("exhibit").hidden = !exhibit;
  byId("ending").hidden = Boolean(exhibit);
  byId("actions").hidden = state.finished;
  byId("closed").hidden = !state.finished;
  for (const part of document.querySelectorAll("[data-asking]")) part.hidden = !exhibit;
  button("undo").disabled = !state.can_undo;
  byId("sentences").replaceChildren(...state.ending.map((sentence) => element("p", "", sentence)));
  if (exhibit) showExhibit(exhibit);
  // Moving the focus anew is what makes a screen reader read the claim.
  document.activeElement.blur();
  byId(exhibit ? "claim" : "ending").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function showExhibit(exhibit) {
  byId("progress").textContent = state.progress;
  byId("statement").textContent = exhibit.statement;
  byId("about").textContent = exhibit.about;
  fill("before", exhibit.before);
  fill("noted", state.note);
  button("source").disabled = !exhibit.sources.length;
  byId("evidence").replaceChildren(
    ...exhibit.extracts.map(({ title, parts, columns }) => element(
      "figure", "panel",
      element("figcaption", "quiet", title, element("p", "", columns)),
      element("blockquote", "text", ...highlighted(parts)),
    )),
    ...exhibit.notices.map((notice) => element("p", "notice quiet", notice)),
  );
}

async function request(path, options) {
  if (busy) return null;
  busy = true;
  const problem = byId("problem");
  try {
    const response = await fetch(path, options);
    const body = await response.json();
    problem.textContent = body.error ?? "";
    if (response.status === 409) show(body);
    return response.ok ? body : null;
  } catch {
    problem.textContent = problem.dataset.offline;
    return null;
  } finally {
    busy = false;
  }
}

const act = (action, more) => request("act", {
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify({ action, claim: state.exhibit?.number ?? null, ...more }),
});

async function openSource(source) {
  const extract = await act("source", { source });
  if (!extract) return;
  byId("source-choice").replaceChildren(...state.exhibit.sources.map((name, n) => new Option(name, n, false, n === source)));
  byId("source-text").replaceChildren(...highlighted(extract.parts));
  if (!byId("source").open) byId("source").showModal();
  byId("source-text").querySelector("mark")?.scrollIntoView({ block: "center" });
}

const display = {
  size: 100,
  dark: matchMedia("(prefers-color-scheme: dark)").matches,
  contrast: matchMedia("(prefers-contrast: more)").matches,
  shortcuts: true,
  ...JSON.parse(sessionStorage.getItem("display")),
};

function adjust(change) {
  sessionStorage.setItem("display", JSON.stringify(Object.assign(display, change)));
  root.style.fontSize = `${display.size}%`;
  root.dataset.theme = display.dark ? "dark" : "light";
  root.dataset.contrast = display.contrast ? "more" : "usual";
  root.dataset.shortcuts = display.shortcuts ? "on" : "off";
  byId("theme").setAttribute("aria-pressed", display.dark);
  byId("contrast").setAttribute("aria-pressed", display.contrast);
  byId("shortcuts").setAttribute("aria-pressed", display.shortcuts);
}

const commands = {
  smaller: () => adjust({ size: Math.max(75, display.size - 12.5) }),
  larger: () => adjust({ size: Math.min(200, display.size + 12.5) }),
  theme: () => adjust({ dark: !display.dark }),
  contrast: () => adjust({ contrast: !display.contrast }),
  shortcuts: () => adjust({ shortcuts: !display.shortcuts }),
  source: () => openSource(0),
  close: () => document.querySelector("dialog[open]").close(),
  note() {
    byId("note-text").value = state.note;
    byId("note").showModal();
  },
  async save() {
    byId("note").close();
    show(await act("note", { note: byId("note-text").value.toWellFormed() }));
  },
};

document.addEventListener("click", async (event) => {
  const name = event.target.closest("[data-do]")?.dataset.do;
  if (name in commands) commands[name]();
  // The second click of a double click would answer the next claim unread.
  else if (name && event.detail < 2) show(await act(name));
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing) return;
  const name = KEYS[event.key.toLowerCase()];
  if (byId("note").open) {
    if (event.key === "Enter" && event.target === byId("note-text")) commands.save();
    else return;
  } else if (!name || !display.shortcuts || !state || state.finished) return;
  else if (byId("source").open) {
    if (name === "source" && event.target !== byId("source-choice")) commands.close();
    else return;
  } else if (!button(name).hidden) button(name).click();
  event.preventDefault();
});

byId("source-choice").addEventListener("change", (event) => openSource(Number(event.target.value)));
adjust({});
request("state").then(show);
