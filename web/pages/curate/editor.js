import { post, put } from "../../lib/api.js";
import { fill, h, onKeys } from "../../lib/dom.js";
import { action, failure } from "../../lib/states.js";
import { draftKeeper } from "./drafts.js";
import { me } from "./person.js";
import { spanField } from "./span-field.js";
import { itemView, letters, types } from "./views.js";

const typeHints = {
  finding: "A detail at some moment: an object, a colour, a place.",
  summary: "The whole, the order of events, or a change over time.",
  reasoning: "A cause, a motive or a feeling that must be worked out.",
};

const texts = (written) => written.map(({ text }) => text);

// Until a model has written the options, the answers that there are fill them.
function optionsOf(item) {
  if (item.options.length > 0) {
    const options = texts(item.options);
    return {
      options: item.options_are_stale ? options.with(item.right_option, item.answer.text) : options,
      right_option: item.right_option,
    };
  }
  const wrong = [...texts([item.confusing, ...item.proposals]).filter(Boolean), "", "", ""].slice(0, 3);
  return { options: wrong.toSpliced(item.id % 4, 0, item.answer.text), right_option: item.id % 4 };
}

function annotationOf(item, withOptions) {
  const [question, answer, confusing] = texts([item.question, item.answer, item.confusing]);
  const annotation = { question, answer, confusing, type: item.type, span: item.span, steps: texts(item.steps) };
  return withOptions ? { ...annotation, ...optionsOf(item) } : annotation;
}

function field(label, hint, control) {
  return h("label", { class: "field" }, h("span", {}, label, " ", h("span", { class: "hint" }, hint)), control);
}

function answerFields({ answer, confusing }) {
  return [
    field("Right answer", "", h("input", { name: "answer", value: answer, required: true })),
    field("Confusing answer", "wrong, but tempting", h("input", { name: "confusing", value: confusing })),
  ];
}

function optionFields({ options, right_option }) {
  const row = (text, i) =>
    h(
      "div",
      { class: "row" },
      h("input", {
        type: "radio",
        name: "right",
        value: i,
        checked: i === right_option,
        "aria-label": `${letters[i]} is right`,
      }),
      h("input", { name: "option", value: text, required: true, "aria-label": `Option ${letters[i]}` }),
    );
  return h(
    "div",
    { class: "field" },
    h("span", {}, "Options ", h("span", { class: "hint" }, "mark the right one")),
    options.map(row),
  );
}

function typeField(chosen) {
  const hint = h("span", { class: "hint" }, typeHints[chosen]);
  const choice = ([type, title]) => {
    const onchange = () => fill(hint, typeHints[type]);
    return h(
      "label",
      {},
      h("input", { type: "radio", name: "type", value: type, checked: type === chosen, onchange }),
      title,
    );
  };
  return h(
    "div",
    { class: "field" },
    h("div", { class: "segments", role: "radiogroup", "aria-label": "Type" }, Object.entries(types).map(choice)),
    hint,
  );
}

// Inside a field, Alt and a key do what that key does outside one.
function takeKeys(form, keys, signal) {
  onKeys(keys, signal);
  form.addEventListener("keydown", (event) => {
    const work = event.altKey && !event.ctrlKey && keys[event.code.replace(/^Key/, "").toLowerCase()];
    if (work) work();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    else if (event.key === "Escape") document.activeElement.blur();
    else return;
    event.preventDefault();
  });
}

// A form for a new question about `video`, or for an `item`, which may start from a `draft`. It ends by calling
// onEnd(item) with the item as it then is, or with nothing for a new question that was given up.
export function annotationEditor({ video, item, draft, withOptions, player, onSpan, onEnd, signal }) {
  const given =
    draft?.annotation ?? (item ? annotationOf(item, withOptions) : { question: "", type: "finding", steps: [] });
  let revision = draft?.revision || item?.revision;
  const span = spanField(given.span, player);
  const question = h("textarea", { name: "question", rows: 2, required: true }, given.question);
  const steps = h("textarea", { name: "steps", rows: 2 }, given.steps.join("\n"));
  const status = h("span", { class: "note", role: "status" }, draft && "Your draft was restored");
  const problem = h("div");

  function annotation() {
    const data = new FormData(form);
    return {
      question: question.value,
      answer: data.get("answer") ?? given.answer,
      confusing: data.get("confusing") ?? given.confusing,
      type: data.get("type"),
      span: span.value(),
      steps: steps.value.split("\n"),
      options: data.getAll("option"),
      right_option: Number(data.get("right")),
    };
  }
  const tell = (text, isBad = false) => fill(status, text).classList.toggle("bad", isBad);
  const read = () => ({ video: video.id, item: item?.id, revision, annotation: annotation() });
  const keeper = draftKeeper({ read, tell, resumed: draft, signal });
  async function end(result) {
    await keeper.discard();
    await onEnd(result);
  }

  function conflict(error) {
    const theirs = error.details.current;
    const insist = () => {
      revision = theirs.revision;
      form.requestSubmit();
    };
    return h(
      "div",
      { class: "conflict stack", role: "alert" },
      h("b", {}, "Someone changed this question while you were editing. It now reads:"),
      itemView(theirs),
      h("p", { class: "note" }, "Whichever you choose, both versions stay in its history."),
      h(
        "div",
        { class: "row" },
        h("button", { type: "button", onclick: insist }, "Save mine instead"),
        h("button", { type: "button", onclick: action(() => end(theirs)) }, "Keep theirs"),
      ),
    );
  }
  async function save() {
    const body = { by: me(), annotation: annotation() };
    try {
      const saving = item
        ? put(`api/project/items/${item.id}`, { ...body, revision })
        : post("api/project/items", { ...body, video: video.id });
      await end(await saving);
    } catch (error) {
      fill(problem, error.status === 409 ? conflict(error) : failure(error)).scrollIntoView({ block: "nearest" });
    }
  }
  const oninput = () => {
    keeper.changed();
    onSpan?.(span.value());
  };
  const form = h(
    "form",
    { class: "card stack editor", autocomplete: "off", oninput, onsubmit: action(save) },
    h("div", { class: "row spread" }, h("h2", {}, item ? `Question #${item.id}` : "New question"), status),
    field("Question", "", question),
    given.options?.length > 0 ? optionFields(given) : answerFields(given),
    typeField(given.type),
    span.element,
    field("Reasoning steps", "one sub-question on each line, optional", steps),
    problem,
    h(
      "div",
      { class: "row" },
      h("button", { class: "primary" }, item ? "Save changes" : "Add question"),
      h("button", { type: "button", class: "quiet", onclick: action(() => end(item)) }, item ? "Cancel" : "Clear"),
    ),
  );
  const { k, j, l } = player.keys;
  takeKeys(form, { ...span.keys, k, j, l, q: () => question.focus() }, signal);
  onSpan?.(span.value());
  return { element: form, focus: () => question.focus() };
}
