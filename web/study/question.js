import { fill, h, keyHints, onKeys } from "../lib/dom.js";
import { failure } from "../lib/states.js";

const letter = (place) => String.fromCharCode(65 + place);

function optionList(options, signal) {
  const inputs = options.map((_, place) => h("input", { type: "radio", name: "choice", value: place, required: true }));
  const keys = inputs.flatMap((input, place) => {
    const choose = () => {
      input.focus();
      input.click();
    };
    return [letter(place), letter(place).toLowerCase(), String(place + 1)].map((key) => [key, choose]);
  });
  onKeys(Object.fromEntries(keys), signal);
  const option = (text, place) =>
    h("label", { class: "option" }, inputs[place], h("b", {}, letter(place)), h("span", { dir: "auto" }, text));
  return h("div", { class: "stack", role: "radiogroup", "aria-labelledby": "question" }, options.map(option));
}

// `question` is the shape Question. `answer` is given what the route for answers takes.
export function questionForm(question, answer, signal) {
  const { number, place, count, text, options } = question;
  const words = h("input", { name: "text", maxlength: 500, autocomplete: "off", autofocus: true, dir: "auto" });
  const confirm = h("button", { class: "primary", disabled: true }, "Confirm answer");
  const problem = h("div");

  function given() {
    const choice = new FormData(form).get("choice");
    if (choice !== null) return { number, choice: Number(choice) };
    return words.value.trim() && { number, text: words.value };
  }
  async function onsubmit(event) {
    event.preventDefault();
    if (confirm.ariaBusy || !given()) return;
    confirm.ariaBusy = "true";
    await answer(given()).catch((error) => fill(problem, failure({ message: `${error.message} Please try again.` })));
    confirm.ariaBusy = null;
  }
  const form = h(
    "form",
    { class: "card stack panel", onsubmit, oninput: () => confirm.toggleAttribute("disabled", !given()) },
    h("p", { class: "note" }, `Question ${place} of ${count}`),
    h("h1", { id: "question", dir: "auto", tabindex: -1, autofocus: options.length > 0 }, text),
    options.length > 0 ? optionList(options, signal) : h("label", { class: "field" }, "Answer in a few words", words),
    problem,
    h("div", { class: "row wrap" }, confirm, h("span", { class: "note" }, "You cannot change it afterwards.")),
    options.length > 0 && keyHints([`A–${letter(options.length - 1)}`, "choose"], ["Enter", "confirm"]),
  );
  return form;
}
