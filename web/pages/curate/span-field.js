import { h } from "../../lib/dom.js";

// Where the answer is seen: typed, or marked at the player's time. Its changes are "input" events.
export function spanField(given, player) {
  const { duration } = player.media;
  const time = (label, value) =>
    h("input", { type: "number", min: 0, step: "any", value, "aria-label": label, placeholder: "s" });
  const [start, end] = [time("Span start", given?.start), time("Span end", given?.end)];
  const rounded = (seconds) => Math.round(seconds * 100) / 100;

  // An end that was left empty is the video's own.
  function value() {
    if (start.value === "" && end.value === "") return null;
    return { start: start.valueAsNumber || 0, end: end.value === "" ? rounded(duration) : end.valueAsNumber };
  }
  function mark(input) {
    input.value = rounded(player.video.currentTime);
    const other = input === start ? end : start;
    if (start.valueAsNumber >= end.valueAsNumber) other.value = "";
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const markStart = () => mark(start);
  const markEnd = () => mark(end);
  const play = () => value() && player.playSpan(value());
  const button = (text, title, onclick) => h("button", { type: "button", title, "aria-label": title, onclick }, text);
  const element = h(
    "div",
    { class: "field" },
    h("span", {}, "Where it is seen ", h("span", { class: "hint" }, "in seconds, optional")),
    h(
      "div",
      { class: "row span" },
      button("In", "Start the span here", markStart),
      start,
      button("Out", "End the span here", markEnd),
      end,
      button("▶", "Play the span", play),
    ),
  );
  return { element, value, keys: { i: markStart, o: markEnd, s: play } };
}
