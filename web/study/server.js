import { request } from "../lib/api.js";

const headers = { Authorization: `Bearer ${encodeURIComponent(location.hash.slice(1))}` };

export const fetchAsParticipant = (path, options = {}) => request(path, { ...options, headers });

// Each route but that of the pieces answers with the shape Turn.
export const getTurn = async () => (await fetchAsParticipant("api/turn")).json();
export async function send(path, body = {}, options = {}) {
  return (await fetchAsParticipant(path, { ...options, method: "POST", body: JSON.stringify(body) })).json();
}

// Whether the same request may succeed soon: the connection dropped, a proxy lost the server, or it came too early.
export const isPassing = (error) => [undefined, "network", "too_early"].includes(error.code);

// Repeats `work` for as long as its failures are passing ones. Each try is given a signal that limits its time, since a
// connection may drop without a word.
export async function persist(work, signal, seconds = 15) {
  for (;;) {
    try {
      return await work(AbortSignal.any([signal, AbortSignal.timeout(seconds * 1000)]));
    } catch (error) {
      if (signal.aborted || !(isPassing(error) || error.name === "TimeoutError")) throw error;
      await new Promise((resolve) => setTimeout(resolve, error.code === "too_early" ? 200 : 1000));
    }
  }
}
