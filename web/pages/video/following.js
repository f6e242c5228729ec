// The place of the last of `spans`, which are in order, that starts by `time`. -1 if none does.
export function placeAt(spans, time) {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].start <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

// Marks the child of `list` whose span is playing, and scrolls the list to it unless the user is reading elsewhere.
// Only that child is a stop for the Tab key; the arrow keys move between them.
export function followPlayback(list, spans, player) {
  let stop = list.firstElementChild;
  let current = null;
  const makeStop = (child) => {
    stop.tabIndex = -1;
    stop = child;
    stop.tabIndex = 0;
  };
  const follow = (time) => {
    const place = placeAt(spans, time);
    const near = list.children[place];
    const playing = time < spans[place]?.end ? near : null;
    if (playing === current && near === stop) return;
    if (current) current.ariaCurrent = null;
    if (playing) playing.ariaCurrent = "true";
    current = playing;
    if (!near || near === stop) return;
    makeStop(near);
    if (list.matches(":hover")) return;
    const left = near.offsetLeft - (list.clientWidth - near.offsetWidth) / 2;
    list.scrollTo({ left, top: near.offsetTop - (list.clientHeight - near.offsetHeight) / 2 });
  };
  list.addEventListener("keydown", (event) => {
    const [before, after] = [event.target.previousElementSibling, event.target.nextElementSibling];
    const next = { ArrowLeft: before, ArrowUp: before, ArrowRight: after, ArrowDown: after }[event.key];
    if (next?.parentNode !== list) return;
    event.preventDefault();
    makeStop(next);
    next.focus();
  });
  makeStop(stop);
  player.onTime(follow);
  requestAnimationFrame(() => follow(player.video.currentTime));
}
