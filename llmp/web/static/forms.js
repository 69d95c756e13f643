// Offers the domain's forms under a field that takes statements, the likeliest first.

const SLOT = /\{[^{}]*\}/;

function fixedWords(form) {
  return form.replaceAll(new RegExp(SLOT, "g"), " ").toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

function likeness(form, typed) {
  const words = fixedWords(form);
  const found = words.filter((word) => typed.some((each) => word === each || (each.length > 2 && word.startsWith(each))));
  return found.join("").length - 0.3 * (words.length - found.length);
}

function selectSlot(field) {
  const slot = SLOT.exec(field.value);
  if (slot) field.setSelectionRange(slot.index, slot.index + slot[0].length);
  return slot;
}

export function offerForms(source) {
  const list = Object.assign(document.createElement("div"), { className: "offered", role: "group", ariaLabel: "Forms" });
  let field = null;

  function offer({ target, type }) {
    if (!target.matches("[data-forms]")) {
      if (!target.closest("form")?.contains(list)) list.remove();
      return;
    }
    field = target;
    // Beside a field that takes prose too, they wait until something is typed.
    if (field.id !== "line" && !field.value) return list.remove();
    if (field.id !== "line" && type === "focusin" && !list.isConnected) return;
    const typed = fixedWords(field.value);
    const forms = [...source.children].map((each) => ({ each, score: typed.length && likeness(each.textContent, typed) }));
    list.replaceChildren(
      ...forms.sort((a, b) => b.score - a.score).map(({ each }) =>
        Object.assign(document.createElement("button"), { type: "button", tabIndex: -1, textContent: each.textContent, title: each.title }),
      ),
    );
    list.scrollTop = 0;
    if (!field.form.contains(list)) field.form[field.id === "say" ? "prepend" : "append"](list);
  }

  document.addEventListener("focusin", offer);
  document.addEventListener("input", offer);
  document.addEventListener("submit", () => field?.id === "line" || list.remove());
  list.addEventListener("click", (event) => {
    if (!event.target.matches("button")) return;
    field.value = (/^(why not|what if)\b/i.exec(field.value)?.[0].concat(": ") ?? "") + event.target.textContent;
    field.focus();
    selectSlot(field);
  });
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!list.isConnected || !(target === field || list.contains(target))) return;
    const next = target === field ? list.firstChild : key === "ArrowDown" ? target.nextSibling : (target.previousSibling ?? field);
    const goesToSlot = key === "Tab" && !event.shiftKey && target === field && field.selectionStart === field.selectionEnd;
    if (key === "ArrowDown" || key === "ArrowUp") {
      next?.focus();
      event.preventDefault();
    } else if (goesToSlot && selectSlot(field)) event.preventDefault();
    else if (key === "Escape") list.remove();
  });
}
