// Deciding which pieces of a level hide the action, and fading them.

import { clamp, length, subtract } from "./math.js";
import { meets } from "./pieces.js";

/** @import { Vector } from "./math.js" */
/** @import { Piece } from "./pieces.js" */

/** The share of the haunts in view that a piece may hide and stay solid. */
const TOLERATED = { block: 0.004, face: 0.04 };
const FADE_SECONDS = 0.3;
const STOREY = 2.2;

export class Cutaway {
  #hiding;
  #decided = "";
  #nextDecision = 0;

  /** @param {Piece[]} pieces @param {Vector[]} haunts */
  constructor(pieces, haunts) {
    this.pieces = pieces;
    this.haunts = haunts;
    this.#hiding = pieces.map(() => false);
    /** For each piece, from 0 for solid to 1 for see-through. */
    this.fades = new Float32Array(pieces.length);
  }

  /**
   * @param {Vector} eye
   * @param {Vector} target
   * @param {boolean} following
   * @param {number} seconds Since the last call.
   * @returns {boolean} Whether there is more to do.
   */
  update(eye, target, following, seconds) {
    const view = String([...eye, ...target].map((metres) => metres.toFixed(1)));
    const step = this.#decided ? seconds / FADE_SECONDS : 1;
    const began = performance.now();
    if (view !== this.#decided && began >= this.#nextDecision) {
      this.#decide(eye, target, following);
      this.#decided = view;
      // However large the level, deciding takes at most a tenth of the time.
      this.#nextDecision = began + Math.max(100, 10 * (performance.now() - began));
    }
    let busy = view !== this.#decided;
    this.#hiding.forEach((hiding, index) => {
      this.fades[index] = clamp(this.fades[index] + (hiding ? step : -step), 0, 1);
      busy ||= this.fades[index] !== Number(hiding);
    });
    return busy;
  }

  /** @param {Vector} eye @param {Vector} target @param {boolean} following */
  #decide(eye, target, following) {
    const toTarget = subtract(target, eye);
    const radius = length(toTarget) * (following ? 0.6 : 1);
    const rays = this.haunts
      .filter((haunt) => length(subtract(haunt, target)) < radius)
      .filter((haunt) => !following || Math.abs(haunt[2] - target[2]) < STOREY)
      .map((haunt) => subtract(haunt, eye));
    this.#hiding = this.pieces.map((piece) => {
      if (piece.kind === "fixed") return false;
      if (following && meets(eye, toTarget, piece)) return true;
      let hidden = 0;
      for (const ray of rays) hidden += Number(meets(eye, ray, piece));
      return hidden > TOLERATED[piece.kind] * rays.length;
    });
  }
}
