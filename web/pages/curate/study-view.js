import { address, get, post } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { counted, dateText } from "../../lib/format.js";
import { action, failure, progressBar, toast } from "../../lib/states.js";
import { card } from "./views.js";

const isLocal = (link) => /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link).hostname);

function access({ link, problem }, change) {
  if (!link) {
    const port = h("input", { type: "number", min: 0, max: 65535, placeholder: "Default port", "aria-label": "Port" });
    const open = () => change("open", { port: port.value ? port.valueAsNumber : null });
    return [
      h("p", {}, h("span", { class: "badge" }, "Closed"), " Participants cannot reach it. Their answers are kept."),
      problem && failure({ message: problem }),
      h(
        "form",
        { class: "row", onsubmit: action(open) },
        h("button", { class: "primary" }, "Open to participants"),
        port,
      ),
    ];
  }
  const local = [
    "Only this computer can reach it, and whoever sits at it can also open these pages. For other computers, start the server with ",
    h("code", {}, "--study-host 0.0.0.0"),
    ".",
  ];
  return [
    h("p", {}, h("span", { class: "badge good" }, "Open"), " at ", h("code", {}, link)),
    h("p", { class: "note" }, isLocal(link) ? local : "That address has the participants' page and nothing else."),
    problem && failure({ message: problem }),
    h("div", {}, h("button", { onclick: action(() => change("close")) }, "Close")),
  ];
}

function result({ questions, videos, started, covered, accuracy, run_id: run }) {
  return [
    h(
      "p",
      {},
      accuracy === null ? "No answers yet. " : [h("b", { class: "figure" }, `${accuracy.toFixed(1)}%`), " right, "],
      accuracy !== null &&
        `on the ${covered.toLocaleString("en")} of ${counted(questions, "question")} answered so far`,
    ),
    progressBar(covered / questions, "Questions answered"),
    h(
      "p",
      { class: "note" },
      `${counted(questions, "question")} on ${counted(videos, "video")}, as of ${dateText(started)}.`,
    ),
    run &&
      h(
        "div",
        { class: "row" },
        h("a", { class: "button", href: address("#/runs/report", { run }) }, "Report"),
        h("a", { class: "button", href: "#/runs" }, "Compare with models"),
      ),
  ];
}

function linkCell({ name, link }) {
  if (!link) return h("span", { class: "muted" }, "Open the study to get it");
  const text = h("input", {
    readonly: true,
    value: link,
    "aria-label": `${name}'s link`,
    onfocus: () => text.select(),
  });
  const copy = async () => {
    await navigator.clipboard.writeText(link);
    toast(`${name}'s link is copied.`);
  };
  // Browsers keep the clipboard from a page that comes from another machine without HTTPS.
  return h(
    "div",
    { class: "row" },
    text,
    navigator.clipboard && h("button", { class: "small", onclick: action(copy) }, "Copy"),
  );
}

function participants(study) {
  if (study.participants.length === 0) return h("p", { class: "note" }, "Nobody yet. Add a name to make a link.");
  const number = (text, tag = "td") => h(tag, { class: "number" }, text);
  const row = (person) =>
    h(
      "tr",
      {},
      h("td", {}, person.name, " ", person.is_finished && h("span", { class: "badge good" }, "Finished")),
      h("td", { class: "link" }, linkCell(person)),
      [`${person.videos} of ${study.videos_each}`, person.answered, person.correct].map((text) => number(text)),
      [person.resumed, person.skipped].map((count) => number(count || "")),
    );
  const heads = [
    ["Name", "Link"].map((name) => h("th", {}, name)),
    ["Videos", "Answers", "Right", "Resumed", "Skipped"].map((name) => number(name, "th")),
  ];
  const table = h("table", { class: "participants" }, h("tr", {}, heads), study.participants.map(row));
  return h("div", { class: "scroll" }, table);
}

// One study, which follows its participants' progress.
export async function studyView(name, signal) {
  const base = `api/project/studies/${encodeURIComponent(name)}`;
  const change = async (route, body) => draw(await post(`${base}/${route}`, body));

  // A part is drawn again only when what it shows has changed, so that it keeps the focus and what has been typed.
  const part = (view, shown) => {
    const element = h("div", { class: "stack" });
    let latest;
    const update = (study) => {
      const now = JSON.stringify(shown(study));
      const focused = [...element.querySelectorAll("button, input, a")].indexOf(document.activeElement);
      if (now === latest) return;
      latest = now;
      fill(element, view(study, change)).querySelectorAll("button, input, a")[focused]?.focus();
    };
    return { element, update };
  };
  const parts = [
    part(access, ({ link, problem }) => [link, problem]),
    part(result, ({ covered, accuracy, run_id }) => [covered, accuracy, run_id]),
    part(participants, (study) => study.participants),
  ];
  function draw(study) {
    for (const { update } of parts) update(study);
  }
  const refresh = async () => draw(await get(base, {}, signal));
  await refresh();
  // The header tells when the server is away.
  const timer = setInterval(() => document.hidden || refresh().catch(() => {}), 3000);
  signal.addEventListener("abort", () => clearInterval(timer));

  const person = h("input", {
    required: true,
    maxlength: 80,
    placeholder: "A name or a code",
    "aria-label": "Participant",
  });
  const invite = async () => {
    await change("participants", { name: person.value.trim() });
    person.value = "";
  };
  return h(
    "div",
    { class: "study" },
    h("div", { class: "halves" }, card("Access", parts[0].element), card("Result", parts[1].element)),
    h(
      "div",
      { class: "page-head subhead" },
      h("h2", {}, "Participants"),
      h("form", { class: "row", onsubmit: action(invite) }, person, h("button", {}, "Add participant")),
    ),
    parts[2].element,
  );
}
