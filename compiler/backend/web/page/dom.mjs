// Makes and updates elements. Text only ever goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => void} onclick @param {string} [title] */
export function button(label, onclick, title = "") {
  return element("button", { type: "button", onclick, title }, label);
}

/** For code, which a phone must not correct. @param {Partial<HTMLInputElement>} properties */
export function textInput(properties) {
  return element("input", { spellcheck: false, autocapitalize: "off", autocomplete: "off", ...properties });
}

/** @param {string} heading @param {(Node | string)[]} children */
export function card(heading, ...children) {
  return element("section", { className: "card", ariaLabel: heading }, element("h2", {}, heading), ...children);
}

/** A `///` comment, if there is one. @param {string} doc */
export function docNote(doc) {
  return element("p", { className: "muted doc", hidden: doc === "" }, doc);
}

/** Leaves equal text alone, so that a selection in it survives. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Gives `parent` so many children. It keeps those that it has, and with them the keyboard's focus.
 * @param {Element} parent @param {number} count @param {() => Element} make
 */
export function resize(parent, count, make) {
  while (parent.children.length > count) parent.lastElementChild?.remove();
  while (parent.children.length < count) parent.append(make());
}

/** @type {Map<string, string>} */
const NAMED_COLOURS = new Map(Object.entries({
  blue: "series-0", orange: "series-1", green: "series-2", purple: "series-3", yellow: "series-4", red: "bad",
}));

/**
 * One of the theme's variables. A member that is named for a colour gets that one.
 * @param {string} name @param {number} index
 */
export function colourVariable(name, index) {
  return `--${NAMED_COLOURS.get(name) ?? `series-${index % 8}`}`;
}

/** @typedef {{ node: HTMLElement, refresh: () => void }} Panel */
