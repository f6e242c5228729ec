import { get, post } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { followJob, isUnfinished } from "../../lib/jobs.js";
import { action, failure } from "../../lib/states.js";

function outcome({ done, unchanged, flagged, failed, problems }, verb, noun) {
  const parts = [
    `${verb} ${counted(done, noun)}`,
    unchanged > 0 && `${unchanged} unchanged`,
    flagged > 0 && `${flagged} flagged`,
    failed > 0 && `${failed} failed`,
  ];
  const line = ({ subject, cause }) => h("li", {}, cause.includes(subject) ? cause : `${subject}: ${cause}`);
  return h(
    "div",
    { class: `notice ${failed > 0 ? "bad" : "good"}`, role: "status" },
    h("div", {}, `${parts.filter(Boolean).join(" · ")}.`, failed > 0 && h("ul", {}, problems.map(line))),
  );
}

// Runs one of the project's steps as a job, and shows it in `element`, as it does one that was running already.
// start(input) is a handler for a button or a form, and `input` gives the request's body. `tell` shows its result.
export function stepRunner({ name, verb, noun, tell = outcome, onEnd, signal }) {
  const element = h("div", { class: "runner" });
  async function follow(job) {
    const ended = await followJob(job, element, signal);
    await onEnd();
    if (ended.state === "done") fill(element, tell(ended.result, verb, noun));
    if (ended.state === "failed") fill(element, failure(new Error(ended.error)));
  }
  const resume = ({ jobs }) => {
    const running = jobs.find((job) => job.kind === `curate-${name}` && isUnfinished(job));
    return running && follow(running);
  };
  get("api/jobs", {}, signal)
    .then(resume)
    .catch(() => {});
  const start = (input = () => ({})) => action(async () => follow(await post(`api/project/${name}`, input())));
  return { element, start };
}
