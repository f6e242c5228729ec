import { h } from "../../lib/dom.js";

// The name that work is credited to. It is no sign-in.
export const me = () => localStorage.getItem("annotator");

function become(name) {
  localStorage.setItem("annotator", name);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function nameForm() {
  const name = h("input", {
    required: true,
    autofocus: true,
    maxlength: 100,
    pattern: ".*\\S.*",
    autocomplete: "name",
  });
  const submit = (event) => {
    event.preventDefault();
    become(name.value.trim());
  };
  return h(
    "form",
    { class: "card sign-in stack", onsubmit: submit },
    h("h1", {}, "Who is working?"),
    h("p", { class: "note" }, "Each question and decision is recorded under a name, which goes into exports."),
    h("label", { class: "field" }, "Your name", name),
    h("button", { class: "primary" }, "Continue"),
  );
}

export function nameButton() {
  return h(
    "button",
    { class: "quiet small person", title: "Work under another name", onclick: () => become("") },
    me(),
  );
}
