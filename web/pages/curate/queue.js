import { post } from "../../lib/api.js";
import { fill, fillLazily, h, onKeys } from "../../lib/dom.js";
import { busy, failure, toast } from "../../lib/states.js";
import { me } from "./person.js";

// Links that choose what a queue holds, from [name, title, count] for each.
export function tabs(step, current, entries) {
  const tab = ([name, title, count]) =>
    h(
      "a",
      { href: `#/curate/${step}?show=${name}`, "aria-current": name === current && "true" },
      title,
      h("span", { class: "muted" }, ` ${count.toLocaleString("en")}`),
    );
  return entries.map(tab);
}

// Records to decide on one after another: a list, and one of them in full. They stay in the list once decided.
//   path             where they are in the API
//   row(record)      its entry in the list
//   detail(record, controls)   a promise of its view. `controls` has `signal`, `buttons`, and replace(record).
//   nothing()        what to show for an empty list
//   words            for the two decisions, such as ["Keep", "Reject"]
export function decisionQueue({ path, row, detail, nothing, words, onChange, signal }) {
  const list = h("div", { class: "queue-list", role: "group", "aria-label": "Queue" });
  const pane = h("div", { class: "queue-detail" });
  const element = h("div");
  const undone = [];
  let records = [];
  let place = 0;
  let showing = new AbortController();
  let isShown = false;

  function entry(record) {
    const choose = () => select(records.findIndex(({ id }) => id === record.id));
    return h("button", { type: "button", onclick: choose, "data-id": record.id }, row(record));
  }
  function mark() {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = list.children[place];
    current?.setAttribute("aria-current", "true");
    if (current) list.scrollTop = current.offsetTop - (list.clientHeight - current.clientHeight) / 2;
  }
  async function select(index) {
    if (!records[index]) return;
    place = index;
    mark();
    showing.abort();
    showing = new AbortController();
    const until = AbortSignal.any([signal, showing.signal]);
    isShown = false;
    pane.ariaBusy = "true";
    if (!pane.hasChildNodes()) fill(pane, busy("Loading"));
    const view = await detail(records[index], { signal: until, buttons: buttons(records[index]), replace }).catch(
      (error) =>
        h(
          "div",
          { class: "stack" },
          failure(error, () => select(index)),
          buttons(records[index]),
        ),
    );
    if (until.aborted) return;
    fill(pane, view).ariaBusy = null;
    isShown = true;
  }
  function update(record) {
    const index = records.findIndex(({ id }) => id === record.id);
    records[index] = record;
    list.children[index]?.replaceWith(entry(record));
    onChange();
    return index;
  }
  function replace(record) {
    return select(update(record));
  }

  // Nobody may decide on what they have not been shown, so keys that come too fast do nothing.
  async function send(record, decision, note) {
    if (!isShown) return false;
    isShown = false;
    try {
      update(await post(`${path}/${record.id}/decision`, { by: me(), revision: record.revision, decision, note }));
      return true;
    } catch (error) {
      toast(error);
      isShown = true;
      if (error.details?.current) replace(error.details.current);
      return false;
    }
  }
  async function decide(decision) {
    const before = records[place];
    if (!before || !(await send(before, decision, pane.querySelector("[name=note]")?.value))) return;
    undone.push(before);
    select(Math.min(place + 1, records.length - 1));
  }
  async function undo() {
    const index = records.findIndex(({ id }) => id === undone.at(-1)?.id);
    if (index < 0 || !(await send(records[index], undone.at(-1).verdict.decision, undone.at(-1).verdict.note))) return;
    undone.pop();
    select(index);
  }
  function buttons(record) {
    const button = (kind, text, onclick) => h("button", { type: "button", class: kind, onclick }, text);
    return h(
      "div",
      { class: "row wrap decide" },
      button("primary", words[0], () => decide("accepted")),
      button("bad", words[1], () => decide("rejected")),
      h("input", { name: "note", value: record.verdict.note, placeholder: "Why (optional)", "aria-label": "Why" }),
      undone.length > 0 && button("quiet", "Undo", undo),
    );
  }

  // A form that is open has the keys.
  const unlessEditing = (work) => () => pane.querySelector(".editor") || work();
  const keys = {
    a: () => decide("accepted"),
    r: () => decide("rejected"),
    u: undo,
    n: () => select(place + 1),
    p: () => select(place - 1),
  };
  onKeys(Object.fromEntries(Object.entries(keys).map(([key, work]) => [key, unlessEditing(work)])), signal);

  function show(given) {
    records = given;
    showing.abort();
    fill(
      element,
      records.length > 0 ? h("div", { class: "queue" }, fillLazily(list, records, entry), pane) : nothing(),
    );
    select(0);
  }
  return { element, show };
}

export const queueHints = (accept) => [
  ["A", accept],
  ["R", "reject"],
  ["U", "undo"],
  ["N", "next"],
  ["P", "previous"],
  ["Space", "play"],
];
