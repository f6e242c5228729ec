import { address, events, request } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { sourceNames, spanText } from "../../lib/format.js";
import { shareOf } from "../../lib/jobs.js";
import { still } from "../../lib/player.js";
import { action, busy, failure, progressBar } from "../../lib/states.js";

const turnsRemembered = 6;
const starters = ["What happens in this video?", "What is shown at the end?", "Where does it take place?"];

async function saveClip(base, { start, end }, name, longest) {
  const span = { start, end: Math.min(Math.max(end, start + 0.04), start + longest) };
  const clip = await (await request(address(`${base}/clip`, span))).blob();
  const stem = name.replace(/^.*\/|\.\w+$/g, "");
  const link = h("a", {
    href: URL.createObjectURL(clip),
    download: `${stem}_${start.toFixed(2)}-${span.end.toFixed(2)}.mp4`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function evidenceItem(moment, video, player) {
  const base = `api/videos/${video.id}`;
  const jump = h(
    "button",
    { class: "jump", onclick: () => player.playSpan(moment) },
    player.media.width > 0 && still(base, moment.frame_time ?? (moment.start + moment.end) / 2, 200),
    h(
      "span",
      {},
      h("b", {}, spanText(moment)),
      ` ${sourceNames[moment.source]}`,
      h("span", { class: "quote" }, moment.text),
    ),
  );
  const save = action(() => saveClip(base, moment, video.name, player.media.max_clip_seconds));
  return h(
    "li",
    {},
    jump,
    h(
      "button",
      { class: "small quiet", onclick: save, "aria-label": `Save ${spanText(moment)} as a clip` },
      "Save clip",
    ),
  );
}

function caveatsOf(answer) {
  return [
    answer.reading === "not_shown" && "The video does not seem to show this.",
    answer.reading === "refused" && "The model declined to answer.",
    answer.reading === "unparsed" && "The model named no one option.",
    answer.cut_short && "The answer was cut short.",
    answer.covered?.coarse && "This rests on a quick pass. Index the video for a full one.",
    answer.problem,
    ...answer.warnings,
  ].filter(Boolean);
}

function answerView(answer, video, player) {
  return [
    h("p", { class: "answer" }, answer.answer),
    caveatsOf(answer).map((text) => h("p", { class: "note" }, text)),
    h(
      "ol",
      { class: "evidence", "aria-label": "Evidence" },
      answer.evidence.map((moment) => evidenceItem(moment, video, player)),
    ),
  ];
}

function progressView(progress) {
  const share = shareOf(progress);
  return share >= 1 ? busy("Looking") : [busy(progress.task), share >= 0 && progressBar(share, progress.task)];
}

// Questions about one video, kept for as long as the tab is. `onEvidence` gets each new answer's.
export function conversation(video, player, onEvidence, signal) {
  let turns = JSON.parse(sessionStorage.getItem(video.id)) ?? [];
  let asking = null;
  const log = h("div", { class: "log", role: "log" });
  const field = h("input", { placeholder: "Ask about this video", "aria-label": "Question", autocomplete: "off" });
  const send = h("button", { class: "primary" }, "Ask");
  const stop = h("button", { type: "button", hidden: true, onclick: () => asking.abort() }, "Stop");
  const clear = h("button", { class: "small quiet", onclick: forget }, "Clear");

  function keep(kept) {
    turns = kept;
    sessionStorage.setItem(video.id, JSON.stringify(turns.slice(-50)));
    clear.hidden = turns.length === 0;
    onEvidence(turns.at(-1)?.answer.evidence ?? []);
  }
  function forget() {
    keep([]);
    drawAll();
  }
  function setAsking(controller) {
    asking = controller;
    [send.hidden, stop.hidden] = [Boolean(asking), !asking];
  }
  const turnView = (question, reply) => h("div", { class: "turn" }, h("p", { class: "question" }, question), reply);
  function drawAll() {
    const starter = (text) => h("button", { onclick: () => ask(text) }, text);
    const welcome = h(
      "div",
      { class: "starters" },
      h("p", { class: "muted" }, "Each answer shows the moments it rests on."),
      starters.map(starter),
    );
    const views = turns.map(({ question, answer }) => turnView(question, answerView(answer, video, player)));
    fill(log, turns.length ? views : welcome);
  }

  async function receive(question, reply) {
    const earlier = turns
      .slice(-turnsRemembered)
      .map((turn) => ({ question: turn.question, answer: turn.answer.answer }));
    const words = h("p", { class: "answer partial" });
    const stream = events(
      `api/videos/${video.id}/ask`,
      { question, earlier, stream: true },
      AbortSignal.any([signal, asking.signal]),
    );
    for await (const [name, data] of stream) {
      if (name === "answer") return data;
      if (name === "text") words.append(data.text);
      fill(reply, name === "text" ? words : progressView(data));
    }
    throw new Error("The connection was lost before the answer came.");
  }

  async function ask(question) {
    if (asking) return;
    setAsking(new AbortController());
    const reply = h("div", {}, busy("Looking"));
    log.querySelector(".starters")?.remove();
    const turn = log.appendChild(turnView(question, reply));
    log.scrollTop = turn.offsetTop;
    try {
      const answer = await receive(question, reply);
      fill(reply, answerView(answer, video, player));
      keep([...turns, { question, answer }]);
    } catch (error) {
      const again = () => {
        turn.remove();
        ask(question);
      };
      fill(reply, asking.signal.aborted ? h("p", { class: "note" }, "Stopped.") : failure(error, again));
    }
    setAsking(null);
    log.scrollTop = turn.offsetTop;
  }

  const submit = (event) => {
    event.preventDefault();
    if (asking || !field.value.trim()) return;
    ask(field.value.trim());
    field.value = "";
  };
  field.addEventListener("keydown", ({ key }) => key === "Escape" && (asking ? asking.abort() : field.blur()));

  keep(turns);
  drawAll();
  const heading = h("div", { class: "row spread" }, h("h2", {}, "Ask"), clear);
  const form = h("form", { class: "row", onsubmit: submit }, field, send, stop);
  return {
    element: h("section", { class: "card conversation", "aria-label": "Conversation" }, heading, log, form),
    focus: () => field.focus(),
  };
}
