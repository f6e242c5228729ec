// The browser of failures. It draws one page of questions at a time, and puts text into the document only as text.

const pageSize = 10;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat().filter(Boolean));
  return made;
}

const letter = (place) => String.fromCharCode(65 + place);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function clock(seconds) {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

const spanText = ([start, end]) => `${clock(start)}–${clock(end)}`;

function picture(data, number) {
  const src = data.stills[number];
  return src && Object.assign(element("img"), { src, alt: "A frame of the video" });
}

function strip(data, frames = []) {
  const readable = frames.filter(([, number]) => data.stills[number]);
  const figures = readable.map(([time, number]) =>
    element("figure", "", picture(data, number), element("figcaption", "", clock(time))),
  );
  return figures.length > 0 && element("div", "strip", figures);
}

const labelled = (label, ...content) => element("div", "part", element("h5", "", label), ...content);
const raw = (text) => element("pre", "", text);

function evidenceView(data, [start, end, source, text, still]) {
  const words = element(
    "div",
    "",
    element("small", "", `${spanText([start, end])} · ${source}`),
    element("p", "", text),
  );
  return element("div", "moment", picture(data, still), words);
}

function attemptView(data, question, attempt, run) {
  const { outcome, choice, order, earlier, evidence } = attempt;
  const answer = choice === undefined ? attempt.answer : `${letter(choice)}. ${question.options[choice]}`;
  const verdict = element("span", `verdict ${outcome === "right" ? "good" : "bad"}`, outcome);
  const frames = strip(data, attempt.strip);
  const shown = [
    attempt.frames && counted(attempt.frames, "frame"),
    attempt.captions && counted(attempt.captions, "caption"),
  ]
    .filter(Boolean)
    .join(" and ");
  return element(
    "div",
    "attempt",
    element("h4", "", element("span", "", data.runs[run]), verdict),
    answer && element("p", "", answer),
    attempt.problem && element("p", "bad", attempt.problem),
    attempt.span && element("p", "note", `Its span: ${spanText(attempt.span)}`),
    order && element("p", "note", `It saw the options in the order ${order.map(letter).join(" ")}, lettered anew.`),
    attempt.reply && labelled("Raw reply", raw(attempt.reply)),
    earlier &&
      element("details", "part", element("summary", "", `Other replies (${earlier.length})`), earlier.map(raw)),
    attempt.judge && labelled("Judge", raw(attempt.judge)),
    evidence &&
      labelled(
        "Evidence",
        evidence.map((moment) => evidenceView(data, moment)),
      ),
    shown &&
      labelled(`Was shown ${shown}${frames && attempt.frames > frames.children.length ? ", among them" : ""}`, frames),
  );
}

function caseView(data, question) {
  const { truth, options, spans } = question;
  const facts = [question.id, question.video !== question.id && question.video, ...question.types];
  if (spans) facts.push(`seen at ${spans.map(spanText).join(", ")}`);
  const choices = options.map((text, place) =>
    element("li", place === truth ? "good" : "", text, place === truth && " ✓"),
  );
  return element(
    "article",
    "card",
    element("p", "note", facts.filter(Boolean).join(" · ")),
    element("p", "question", question.question),
    Array.isArray(truth) ? element("p", "good", `${truth.join(" / ")} ✓`) : element("ol", "", choices),
    strip(data, question.overview),
    element(
      "div",
      "attempts",
      question.attempts.map((attempt, run) => attempt && attemptView(data, question, attempt, run)),
    ),
  );
}

function menu(name, label, first, choices) {
  const select = element(
    "select",
    "",
    new Option(first, ""),
    choices.map(([value, text]) => new Option(text, value)),
  );
  select.name = name;
  return element("label", "", label, select);
}

function filterForm(data) {
  const runs = data.runs.map((name, run) => [run, name]);
  const named = (names) => names.map((name) => [name, name]);
  const types = [...new Set(data.cases.flatMap((question) => question.types))].sort();
  const search = Object.assign(element("input"), {
    type: "search",
    name: "words",
    placeholder: "Question, id or reply",
  });
  return element(
    "form",
    "filters",
    runs.length > 1 && menu("failedIn", "Failed in", "any run", [["all", "every run"], ...runs]),
    runs.length > 1 && menu("rightIn", "Right in", "any or none", runs),
    menu("outcome", "Failure", "of any kind", named(["wrong", "unparsed", "refused", "failed", "missing"])),
    types.length > 0 && menu("type", "Type", "any", named(types)),
    element("label", "", "Search", search),
  );
}

function textsOf({ id, video, question, options, attempts }) {
  const written = (attempt) => [attempt.reply, attempt.problem, ...(attempt.evidence ?? []).map((moment) => moment[3])];
  return [id, video, question, ...options, ...attempts.filter(Boolean).flatMap(written)];
}

function matches(question, { failedIn, rightIn, outcome, type, words }) {
  const { attempts } = question;
  const failed = (attempt) => attempt && (outcome ? attempt.outcome === outcome : attempt.outcome !== "right");
  const failedAsAsked = () => {
    if (failedIn === "all") return attempts.filter(Boolean).every(failed);
    return failedIn ? failed(attempts[failedIn]) : attempts.some(failed);
  };
  const wanted = words.trim().toLowerCase();
  return (
    failedAsAsked() &&
    (!rightIn || attempts[rightIn]?.outcome === "right") &&
    (!type || question.types.includes(type)) &&
    (!wanted || textsOf(question).some((text) => text?.toLowerCase().includes(wanted)))
  );
}

function browse(root) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const form = filterForm(data);
  const list = element("div", "cases");
  let found = data.cases;
  let first = 0;

  function turn(pages) {
    first += pages * pageSize;
    draw();
    form.scrollIntoView({ block: "nearest" });
  }

  function pager() {
    const last = Math.min(first + pageSize, found.length);
    const button = (text, pages, disabled) =>
      Object.assign(element("button", "", text), { disabled, onclick: () => turn(pages) });
    const status = last > 0 ? `${first + 1}–${last} of ${counted(found.length, "question")}` : "No question matches";
    return element(
      "div",
      "pager",
      element("output", "", status),
      button("Previous", -1, first === 0),
      button("Next", 1, last === found.length),
    );
  }

  function draw() {
    const cards = found.slice(first, first + pageSize).map((question) => caseView(data, question));
    list.replaceChildren(pager(), ...cards, ...(cards.length > 0 ? [pager()] : []));
  }

  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    const filters = Object.fromEntries(new FormData(form));
    found = data.cases.filter((question) => matches(question, filters));
    first = 0;
    draw();
  };
  root.replaceChildren(...data.notes.map((note) => element("p", "note", note)), form, list);
  draw();
}

document.querySelectorAll(".failures").forEach(browse);
