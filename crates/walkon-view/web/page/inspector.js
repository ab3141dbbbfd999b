// The list of actors, and why the chosen one acts as it does.

import { fill, find, make } from "./dom.js";

/** @import { Explanation, Replay } from "../viewer/replay.js" */

const RECENT_EVENTS = 4;

export class Inspector {
  #list = find("#actors", HTMLSelectElement);
  #why = find("#why", HTMLElement);
  #shown = "";
  /** @type {Replay["events"]} */
  #events = [];

  /** @param {(id: number | undefined) => void} onChoose */
  constructor(onChoose) {
    this.#list.addEventListener("change", () => onChoose(this.#list.value ? Number(this.#list.value) : undefined));
  }

  /** @param {Replay} replay */
  open({ actors }) {
    const groups = [true, false].map((explained) => {
      const group = make("optgroup");
      group.label = explained ? "With explanations" : "Without explanations";
      actors.forEach(({ name, explanations }, id) => {
        if (explanations.length > 0 === explained) group.append(new Option(name, String(id)));
      });
      return group;
    });
    this.#list.replaceChildren(new Option("Nobody chosen", ""), ...groups.filter((group) => group.children.length));
  }

  /** @param {Replay} replay @param {number | undefined} id */
  choose(replay, id) {
    this.#list.value = String(id ?? "");
    this.#events = replay.events.filter((event) => event.id === id);
  }

  /**
   * @param {Replay} replay
   * @param {number | undefined} id
   * @param {boolean} present
   * @param {number} time
   */
  show(replay, id, present, time) {
    const explanation = id !== undefined && present ? replay.explanationAt(id, time) : undefined;
    const content = explanation ?? excuse(id, present);
    const past = this.#events.filter((event) => event.time <= time).slice(-RECENT_EVENTS);
    const events = past.reverse().map((event) => [event.name, `${event.time.toFixed(1)} s`]);
    // Rebuilding what has not changed would drop the reader's selection.
    const key = JSON.stringify([content, events]);
    if (key === this.#shown) return;
    this.#shown = key;
    const top = typeof content === "string" ? [make("p", content)] : describe(content);
    fill(this.#why, [...top, ...pairs("Events", events)]);
  }
}

/** @param {number | undefined} id @param {boolean} present */
function excuse(id, present) {
  if (id === undefined) return "Click an actor, or choose one from the list, to see why it acts.";
  return present ? "No explanation is recorded for this moment." : "Not in the scene at this moment.";
}

/** @param {Explanation} explanation */
function describe({ headline, senses, reasons }) {
  const because = reasons.length ? [make("h3", "Why"), make("ul", ...reasons.map((reason) => make("li", reason)))] : [];
  return [make("h2", headline), ...because, ...pairs("Senses", senses)];
}

/** @param {string} title @param {string[][]} rows */
function pairs(title, rows) {
  const lines = rows.map(([name, value]) => make("div", make("dt", name), make("dd", value)));
  return lines.length ? [make("h3", title), make("dl", ...lines)] : [];
}
