// Finding and making elements. Text only ever goes in as text.

/** @template {Element} T @param {string} selector @param {new () => T} type @returns {T} */
export function find(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * Unlike spread arguments, this takes any number of children.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

/**
 * Makes buttons one tab stop, with the arrow keys moving among them.
 * @param {HTMLElement} group
 */
export function roveWithArrows(group) {
  group.addEventListener("keydown", (event) => {
    if (!(event.target instanceof HTMLElement) || !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
    const next =
      event.key === "ArrowRight"
        ? (event.target.nextElementSibling ?? group.firstElementChild)
        : (event.target.previousElementSibling ?? group.lastElementChild);
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
    next.click();
  });
}
