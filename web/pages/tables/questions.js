import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { action } from "../../lib/states.js";

const types = { text: "Text", "yes/no": "Yes or no", number: "Number", choice: "Choice", time: "Time" };

function questionRow({ name, question, type = "text", options = [] }) {
  const input = (key, label, value) => h("input", { name: key, value, placeholder: label, "aria-label": label });
  const choices = input("options", "Options, such as red | green", options.join(" | "));
  const showChoices = () => choices.toggleAttribute("hidden", kind.value !== "choice");
  const kind = h(
    "select",
    { name: "type", "aria-label": "Kind of answer", onchange: showChoices },
    Object.entries(types).map(([value, text]) => h("option", { value, selected: value === type }, text)),
  );
  const drop = h(
    "button",
    { type: "button", class: "quiet", "aria-label": "Remove the question", onclick: () => row.remove() },
    "✕",
  );
  const row = h(
    "fieldset",
    { class: "question-row" },
    input("question", "Question", question),
    input("name", "Column name", name),
    kind,
    drop,
    choices,
  );
  showChoices();
  return row;
}

function questionIn({ elements: { name, question, type, options } }) {
  const choices = type.value === "choice" ? options.value.split("|").map((option) => option.trim()) : [];
  return { name: name.value, question: question.value.trim(), type: type.value, options: choices.filter(Boolean) };
}

// Rows of typed questions. The last that were used come back on the next visit.
export function questionEditor() {
  const rows = h(
    "div",
    { class: "stack" },
    (JSON.parse(localStorage.getItem("table-questions")) ?? [{}]).map(questionRow),
  );
  const add = () => rows.appendChild(questionRow({})).elements.question.focus();
  const addAdvertQuestions = async () => {
    const { questions } = await get("api/questionnaires/ads");
    for (const row of [...rows.children]) if (!questionIn(row).question) row.remove();
    const names = [...rows.children].map((row) => questionIn(row).name);
    rows.append(...questions.filter(({ name }) => !names.includes(name)).map(questionRow));
  };
  const buttons = h(
    "div",
    { class: "row wrap" },
    h("button", { type: "button", onclick: add }, "Add a question"),
    h("button", { type: "button", onclick: action(addAdvertQuestions) }, "Add the questions for adverts"),
  );
  function questions() {
    const filled = [...rows.children].map(questionIn).filter(({ question }) => question);
    if (filled.length) localStorage.setItem("table-questions", JSON.stringify(filled));
    return filled;
  }
  const hint = h("p", { class: "note" }, "In a question, {name} stands for the answer in an earlier column.");
  return { element: h("div", { class: "stack" }, rows, hint, buttons), questions };
}
