import { h } from "./dom.js";

export function busy(text) {
  return h("p", { class: "busy", role: "status" }, text);
}

export function empty(title, ...content) {
  return h("div", { class: "empty" }, h("h2", {}, title), content);
}

export function failure(error, retry) {
  return h(
    "div",
    { class: "notice bad", role: "alert" },
    h("span", {}, error.message),
    retry && h("button", { type: "button", onclick: retry }, "Try again"),
  );
}

// With no `share`, it only shows that something goes on.
export function progressBar(share, label) {
  return h("progress", { max: 1, value: share, "aria-label": label });
}

// A message at the foot of the window. An error stays until it is closed.
export function toast(message) {
  const isError = message instanceof Error;
  const tray = document.querySelector(".toasts") ?? document.body.appendChild(h("div", { class: "toasts" }));
  const note = h(
    "div",
    { class: `notice ${isError ? "bad" : ""}`, role: isError ? "alert" : "status" },
    h("span", {}, isError ? message.message : message),
    h("button", { class: "quiet", "aria-label": "Close", onclick: () => note.remove() }, "✕"),
  );
  tray.append(note);
  if (!isError) setTimeout(() => note.remove(), 4000);
}

// A handler for a click or a form. Its control is busy and deaf until `work` ends, and a failure is shown.
export function action(work) {
  return async (event) => {
    event.preventDefault();
    const control = event.submitter ?? event.currentTarget;
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    try {
      await work(event);
    } catch (error) {
      if (error.name !== "AbortError") toast(error);
    } finally {
      control.ariaBusy = null;
    }
  };
}
