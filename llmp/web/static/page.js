// The server keeps the task and draws it. This sends what the user does, and puts the drawn regions in place.
import { offerForms } from "./forms.js";

const $ = (id) => document.getElementById(id);
const FIELDS = ["text", "domain", "date", "zone"];
const DRAFTS = `drafts:${location.pathname}`;
const drawn = {};
let state = { seen: "", task: {} };
let watching = null;

async function request(address, options) {
  let response;
  try {
    response = await fetch(address, options);
  } catch {
    throw new Error("llmp does not answer. Is 'llmp serve' still running?");
  }
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function complain(error) {
  $("alert").textContent = error.message;
  drawn.alert = null;
}

function markStale() {
  const isCurrent = FIELDS.every((name) => $(name).value === state.planned?.[name]);
  $("stale").hidden = isCurrent || !state.seen || Boolean(state.job);
}

function draw(next) {
  const focused = document.activeElement?.id;
  for (const [id, html] of Object.entries(next.regions)) {
    if (drawn[id] !== html) $(id).innerHTML = drawn[id] = html;
  }
  // What the user has typed since stays, unless the task itself has changed.
  for (const name of FIELDS) {
    if (next.task[name] !== state.task[name] && $(name).value !== next.task[name]) $(name).value = next.task[name];
  }
  state = next;
  document.body.dataset.job = next.job;
  document.body.classList.toggle("busy", Boolean(next.job));
  $("stop").hidden = !next.job;
  $("welcome").hidden = Boolean(next.job || next.seen);
  markStale();
  if (focused && document.activeElement === document.body) $(focused)?.focus({ preventScroll: true });
}

// Follows the desk until its job is done.
async function refresh() {
  await watching;
  const follow = async () => {
    draw(await (await request("state")).json());
    while (state.job) draw(await (await request(`state?after=${state.version}`)).json());
  };
  await (watching = follow().catch(complain));
}

async function act(order) {
  try {
    await request("act", { method: "POST", body: JSON.stringify({ seen: state.seen, ...order }) });
  } catch (error) {
    complain(error);
    return false;
  }
  await refresh();
  saveDrafts();
  return !state.failed;
}

function saveDrafts() {
  const drafts = [...FIELDS, "say", "answer"].filter($).map((id) => [id, $(id).value]);
  const editor = document.querySelector(".editor");
  const editing = editor && { claim: editor.previousElementSibling.id, line: $("line").value };
  sessionStorage.setItem(DRAFTS, JSON.stringify({ seen: state.seen, drafts, editing }));
}

function restoreDrafts(saved) {
  if (saved?.seen !== state.seen) return;
  for (const [id, value] of saved.drafts) if ($(id)) $(id).value = value;
  if (saved.editing && $(saved.editing.claim)) edit($(saved.editing.claim), saved.editing.line);
}

function edit(button, line = button.matches(".claim") ? button.textContent : "") {
  closeEditor();
  const form = $("editor").content.firstElementChild.cloneNode(true);
  Object.assign(form.dataset, button.dataset);
  form.elements.remove.hidden = !button.matches(".claim");
  button.after(form);
  button.hidden = true;
  $("line").value = line;
  $("line").focus();
  form.scrollIntoView({ block: "nearest" });
}

function closeEditor() {
  const form = document.querySelector(".editor");
  if (!form) return;
  const button = form.previousElementSibling;
  button.hidden = false;
  button.focus();
  form.remove();
  saveDrafts();
}

async function changeFile(method, query, body) {
  try {
    await request(`files?${new URLSearchParams(query)}`, { method, body });
    await refresh();
  } catch (error) {
    complain(new Error(`${query.name}: ${error.message}`));
    return false;
  }
  return true;
}

async function upload(files) {
  for (const file of [...files]) if (!(await changeFile("POST", { name: file.name }, file))) break;
  $("picker").value = "";
  $("plan").focus();
}

let renaming = null;

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const order = { ...form.dataset, ...Object.fromEntries(new FormData(form)) };
  if (event.submitter?.name === "remove") order.text = "";
  await renaming;
  if (!(await act(order))) return;
  if (order.action === "correct") {
    closeEditor();
    ($(`claim-${order.part}-${order.claim}`) ?? $("text")).focus({ preventScroll: true });
  } else if (order.action !== "plan") {
    form.reset();
  }
  if (order.action !== "correct") {
    $("answer")?.focus({ preventScroll: true });
    $("result").firstElementChild?.scrollIntoView({ block: "nearest" });
  }
  saveDrafts();
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("button");
  if (!button) {
    const words = target.closest(".used");
    const claim = words?.closest("li").querySelector(`[data-claim="${words.dataset.claims.split(" ")[0]}"]`);
    if (claim) edit(claim);
  } else if (button.dataset.action) {
    await act(button.dataset);
    // The button may be gone, and a keyboard needs somewhere to go on from.
    if (document.activeElement === document.body) document.querySelector(".question button, #say")?.focus();
  } else if (button.dataset.claim) edit(button);
  else if (button.name === "cancel") closeEditor();
  else if (button.id === "attach") $("picker").click();
  else if (button.id === "stop") request("stop", { method: "POST" }).catch(complain);
  else if (button.matches(".remove")) changeFile("DELETE", { name: button.parentNode.dataset.name });
  else if (button.dataset.sample) {
    $("text").value = button.dataset.sample;
    $("task").requestSubmit();
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.id === "picker") upload(target.files);
  if (target.matches(".person")) renaming = changeFile("PATCH", { name: target.parentNode.dataset.name, person: target.value });
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeEditor();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.id === "text") $("task").requestSubmit();
});

// A statement lights up its words, words their statements, and a step its bars.
function light({ target }) {
  for (const each of document.querySelectorAll(".lit")) each.classList.remove("lit");
  const source = target.closest?.("[data-claim], [data-claims], .bar, tr[data-step]");
  if (!source) return;
  const { claim, claims, step } = source.dataset;
  const wanted = step
    ? `.bar[data-step="${step}"], tr[data-step="${step}"]`
    : (claim ?? claims).split(" ").map((n) => `.claim[data-claim="${n}"], [data-claims~="${n}"]`).join();
  for (const each of source.closest(step ? ".card" : "li").querySelectorAll(wanted)) each.classList.add("lit");
}

document.addEventListener("mouseover", light);
document.addEventListener("focusin", light);
document.addEventListener("input", saveDrafts);
document.addEventListener("input", markStale);
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    $("task").classList.toggle("dropping", kind === "dragover");
    if (kind === "drop") upload(event.dataTransfer.files);
  });
}

offerForms($("forms"));
$("zones").append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));

// A duplicated tab finds its task's lock taken, and goes on with a copy.
const isReload = performance.getEntriesByType("navigation")[0].type === "reload";
navigator.locks
  .request(location.pathname, isReload ? { steal: true } : { ifAvailable: true }, async (lock) => {
    if (!lock) return location.replace((await (await request("copy", { method: "POST" })).json()).address);
    const saved = JSON.parse(sessionStorage.getItem(DRAFTS));
    await refresh();
    restoreDrafts(saved);
    markStale();
    $("when").open = Boolean($("date").value || $("zone").value);
    document.body.dataset.ready = "yes";
    await new Promise(() => {});
  })
  .catch(complain);
