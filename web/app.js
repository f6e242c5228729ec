import { get, post } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { jobsMenu } from "./lib/jobs-menu.js";
import { busy, empty, failure } from "./lib/states.js";

// A page is a module whose default export takes { parts, query, signal } and gives its content. `parts` are those of
// the address after the section, and `signal` aborts when the user leaves.
const sections = [
  { name: "", title: "Library", page: "library" },
  { name: "videos", page: "video", under: "" },
  { name: "tables", title: "Tables", page: "tables" },
  { name: "curate", title: "Benchmark", page: "curate" },
  { name: "runs", title: "Runs", page: "runs" },
];

const main = document.querySelector("main");
const nav = document.querySelector("nav");
let leaving = new AbortController();

function markSection(section) {
  for (const link of nav.children) {
    const isCurrent = link.hash === `#/${section?.under ?? section?.name}`;
    link.ariaCurrent = isCurrent ? "page" : null;
  }
  document.title = section?.title ? `${section.title} · vidask` : "vidask";
}

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [path, search] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, ...parts] = path.split("/");
  const section = sections.find((candidate) => candidate.name === name);
  markSection(section);
  main.replaceChildren(busy("Loading"));
  let content = empty("There is no such page", h("a", { href: "#/" }, "Go to the library"));
  try {
    if (section) {
      const page = await import(`./pages/${section.page}.js`);
      content = await page.default({ parts, query: new URLSearchParams(search), signal });
    }
  } catch (error) {
    content = error.status === 401 ? signInForm() : failure(error, show);
  }
  if (signal.aborted) return;
  main.replaceChildren(content);
  scrollTo(0, 0);
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
}

function signInForm() {
  const token = h("input", { type: "password", required: true, autofocus: true, autocomplete: "off" });
  const problem = h("p", { class: "bad", role: "alert" });
  const submit = async (event) => {
    event.preventDefault();
    try {
      await post("api/session", { token: token.value.trim() });
      location.reload();
    } catch (error) {
      problem.textContent = error.message;
    }
  };
  return h(
    "form",
    { class: "card sign-in stack", onsubmit: submit },
    h("h1", {}, "Sign in"),
    h("p", { class: "note" }, "This server needs its token. That is in the link it printed, or in VIDASK_TOKEN."),
    h("label", { class: "field" }, "Token", token),
    problem,
    h("button", { class: "primary" }, "Sign in"),
  );
}

// A token in the link becomes a cookie, and leaves the address bar and the history.
async function takeToken() {
  const token = location.hash.match(/^#token=(.+)/)?.[1];
  if (!token) return;
  history.replaceState(null, "", "#/");
  await post("api/session", { token }).catch(() => {});
}

function themeButton() {
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("theme") ?? "";
  const toggle = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = next === system ? "" : next;
    localStorage.setItem("theme", root.dataset.theme);
  };
  return h("button", { class: "quiet", onclick: toggle, "aria-label": "Switch between light and dark" }, "◐");
}

const tools = document.querySelector(".top-tools");
tools.append(themeButton());
await takeToken();
if (await get("api/about").catch((error) => error.status !== 401)) {
  nav.append(...sections.filter(({ title }) => title).map(({ name, title }) => h("a", { href: `#/${name}` }, title)));
  tools.prepend(jobsMenu());
}
addEventListener("hashchange", () => (location.hash.startsWith("#token=") ? location.reload() : show()));
show();
