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

/** @param {Panel[]} panels @param {string} [className] */
export function box(panels, className = "") {
  return element("div", { className, hidden: panels.length === 0 }, ...panels.map(({ node }) => node));
}

/**
 * A node whose children are made again only when their `model` changes. The focus follows `data-key`.
 * @param {HTMLElement} node
 */
export function rebuilt(node) {
  let shown = "";
  return {
    node,
    /** @param {unknown} model @param {() => (Node | string)[]} make */
    show(model, make) {
      const text = JSON.stringify(model, (_, value) => (typeof value === "bigint" ? String(value) : value));
      if (text === shown) return;
      shown = text;
      const focused =
        document.activeElement instanceof HTMLElement && node.contains(document.activeElement)
          ? document.activeElement
          : undefined;
      node.replaceChildren(...make());
      const buttons = focused ? [...node.querySelectorAll("button")] : [];
      (buttons.find(({ dataset }) => dataset.key === focused?.dataset.key) ?? buttons[0])?.focus({
        preventScroll: true,
      });
    },
  };
}

/**
 * After a move, another one may be under the pointer. So a second click counts only on the same button, if that
 * repeats.
 */
export function guardDoubleClicks() {
  let last = "";
  addEventListener(
    "click",
    (event) => {
      const target = event.target instanceof Element ? event.target.closest("button") : null;
      if (!target) return;
      const key = target.dataset.key ?? target.textContent ?? "";
      const repeats = target.dataset.key === undefined || "repeats" in target.dataset;
      if (event.detail < 2) last = key;
      else if (key !== last || !repeats) event.stopPropagation();
    },
    true,
  );
}

/** @type {Map<string, string>} */
const NAMED_COLOURS = new Map(
  Object.entries({
    blue: "series-0",
    orange: "series-1",
    green: "series-2",
    purple: "series-3",
    yellow: "series-4",
    red: "bad",
  water: "series-5", wall: "muted",
  }),
);

/**
 * One of the theme's variables. A member that is named for a colour gets that one.
 * @param {string} name @param {number} index
 */
export function colourVariable(name, index) {
  return `--${NAMED_COLOURS.get(name) ?? `series-${index % 8}`}`;
}

/** @typedef {{ node: HTMLElement, refresh: () => void }} Panel */
