function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const rule of Object.entries(value)) element.style.setProperty(...rule);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

// An element. Children may be nested lists, and those that are null, undefined or false are left out. A string is
// always text, never markup. "onclick" and the like take a function, and "style" an object.
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Replaces an element's children, which are given as to h().
export function fill(element, ...children) {
  const content = document.createDocumentFragment();
  for (const child of children.flat(Number.POSITIVE_INFINITY)) {
    if (child !== undefined && child !== null && child !== false) content.append(child);
  }
  element.replaceChildren(content);
  return element;
}

// Draws the items of a long list only as the user comes near them.
export function fillLazily(element, items, draw, step = 120) {
  let drawn = 0;
  const watcher = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && drawMore());
  function drawMore() {
    watcher.disconnect();
    const added = items.slice(drawn, drawn + step).map(draw);
    drawn += added.length;
    element.append(...added);
    if (drawn < items.length) for (const node of added.slice(-step / 2)) watcher.observe(node);
  }
  element.replaceChildren();
  drawMore();
  return element;
}

// Runs handlers[key] for a key that is pressed outside a text field, until `signal` aborts.
export function onKeys(handlers, signal) {
  const handle = (event) => {
    const isTyping = event.target.closest("input:not([type=checkbox], [type=radio]), textarea, select, dialog");
    const pressesControl =
      [" ", "Enter"].includes(event.key) && event.target.closest("button, a, summary, input, video");
    if (isTyping || pressesControl || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (!Object.hasOwn(handlers, event.key)) return;
    event.preventDefault();
    handlers[event.key](event);
  };
  document.addEventListener("keydown", handle, { signal });
}

// Shows which key does what, from pairs of the two.
export function keyHints(...pairs) {
  return h(
    "p",
    { class: "note keys" },
    pairs.map(([key, effect]) => h("span", {}, h("kbd", {}, key), ` ${effect}`)),
  );
}
