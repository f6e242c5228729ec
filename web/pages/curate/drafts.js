import { get, remove, request } from "../../lib/api.js";
import { me } from "./person.js";

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// Requests go one at a time, so an old draft never lands on a newer one, or comes back once it is discarded.
let turn = Promise.resolve();
function inTurn(work) {
  const done = turn.then(work);
  turn = done.catch(() => {});
  return done;
}

export const myDrafts = () => inTurn(async () => (await get("api/project/drafts", { by: me() })).drafts);
export const discardDraft = (key) => inTurn(() => remove(`api/project/drafts/${key}`));

// Saves a form as it is typed. read() gives the draft, and tell(text, isBad) how that went. A draft that was `resumed`
// moves to a new key with the first change, so two tabs never write to one.
export function draftKeeper({ read, tell, resumed, signal }) {
  const by = me();
  const key = newKey();
  let former = resumed?.key;
  let changes = 0;
  let saved = 0;
  let timer;

  async function send() {
    const sending = changes;
    if (saved === sending) return;
    const headers = { "Content-Type": "application/json" };
    await request(`api/project/drafts/${key}`, {
      method: "PUT",
      headers,
      body: JSON.stringify({ by, ...read() }),
      keepalive: true,
    });
    saved = Math.max(saved, sending);
    if (saved === changes) tell("Draft saved");
    if (former) await remove(`api/project/drafts/${former}`);
    former = undefined;
  }
  function flush() {
    clearTimeout(timer);
    timer = undefined;
    inTurn(send).catch((error) => {
      tell(`Not saved. ${error.message}`, true);
      if (error.status === 0 || error.status >= 500) timer ??= setTimeout(flush, 2000);
    });
  }
  function changed() {
    changes += 1;
    tell("Saving…");
    timer ??= setTimeout(flush, 300);
  }
  async function discard() {
    saved = changes;
    await Promise.all([changes > 0 && key, former].filter(Boolean).map(discardDraft));
  }

  const beforeLeaving = (event) => {
    if (saved === changes) return;
    flush();
    event.preventDefault();
  };
  addEventListener("beforeunload", beforeLeaving, { signal });
  signal.addEventListener("abort", flush);
  return { changed, discard };
}
