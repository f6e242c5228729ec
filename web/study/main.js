import { h } from "../lib/dom.js";
import { clock, counted } from "../lib/format.js";
import { canPlayPieces } from "../lib/pieces.js";
import { action, busy, failure } from "../lib/states.js";
import { questionForm } from "./question.js";
import { getTurn, send } from "./server.js";
import { screen } from "./watching.js";

const main = document.querySelector("main");
let leaving = new AbortController();

// `draw` is given a signal that aborts when something else is shown.
function show(draw) {
  leaving.abort();
  leaving = new AbortController();
  main.replaceChildren(draw(leaving.signal));
  (main.querySelector("[autofocus]") ?? main).focus();
}

const panel = (title, ...content) => h("section", { class: "card stack panel" }, h("h1", {}, title), content);

function rules({ videos }) {
  return h(
    "ul",
    {},
    h("li", {}, `You will watch ${counted(videos, "video")}. Each plays once, and cannot be rewound.`),
    h("li", {}, "Its questions come when it ends, one at a time. An answer is final. If you are unsure, guess."),
    h("li", {}, "You can stop between videos. This link brings you back to where you were, so keep it to yourself."),
  );
}

function invitation(turn) {
  const { watch } = turn;
  if (!canPlayPieces()) {
    return panel("This browser cannot play the videos", h("p", {}, "Open the same link in another browser."));
  }
  const isBegun = watch.viewing > 0;
  const isFirst = turn.video === 1 && !isBegun;
  const start = async () => {
    const begun = await send("api/viewings").catch(unlessOutOfTurn);
    if (begun) show((signal) => screen(begun.watch, { signal, onEnd: showTurn, onFault: showFault }));
  };
  const facts = [
    isBegun ? `It goes on from ${clock(watch.position - watch.start)}` : `It lasts ${clock(watch.end - watch.start)}`,
    `and is followed by ${counted(watch.questions, "question")}.`,
    watch.has_sound ? "Turn your sound on." : "It has no sound.",
  ];
  return panel(
    isFirst ? "Before you begin" : `Video ${turn.video} of ${turn.videos}`,
    isFirst && rules(turn),
    h("p", {}, isFirst && h("b", {}, "The first video: "), facts.join(" ")),
    watch.may_skip && h("p", { class: "note" }, "The server failed to play this video. You may try again, or skip it."),
    h(
      "div",
      { class: "row wrap" },
      h(
        "button",
        { class: "primary", autofocus: true, onclick: action(start) },
        isBegun ? "Continue" : "Play the video",
      ),
      watch.may_skip && h("button", { onclick: action(async () => showTurn(await send("api/skips"))) }, "Skip it"),
    ),
  );
}

// Another window has moved on, so this one catches up.
async function unlessOutOfTurn(error) {
  if (error.code !== "conflict") throw error;
  await catchUp();
}

function showTurn(turn) {
  document.querySelector("#place").textContent = turn.stage === "done" ? "" : `Video ${turn.video} of ${turn.videos}`;
  const answer = async (given) => {
    const next = await send("api/answers", given).catch(unlessOutOfTurn);
    if (next) showTurn(next);
  };
  const stages = {
    watch: () => invitation(turn),
    answer: (signal) => questionForm(turn.question, answer, signal),
    done: () =>
      panel("Thank you", h("p", {}, "That was the last video. Your answers are saved, so you can close this page.")),
  };
  show(stages[turn.stage]);
}

async function showFault(error) {
  await catchUp();
  if (!main.querySelector("[role=alert]")) main.prepend(failure(error));
}

async function catchUp() {
  show(() => busy("Loading"));
  try {
    showTurn(await getTurn());
  } catch (error) {
    const advice = h("p", {}, "Check that you have the whole link, or ask the organiser for it again.");
    show(() => (error.status === 401 ? panel("This link does not work", advice) : failure(error, catchUp)));
  }
}

addEventListener("hashchange", () => location.reload());
catchUp();
