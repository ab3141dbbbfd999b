// Grouping a level's triangles into the pieces that a person would see as one thing.

import { boundsOf, dot, meetsBox, meetsTriangle, normalOf } from "./math.js";

/** @import { Bounds, Vector } from "./math.js" */
/** @import { Triangle } from "./scene.js" */

/**
 * What turns see-through as one.
 * @typedef {object} Piece
 * @property {"block" | "face" | "fixed"} kind Nobody enters a block. What is fixed never fades as a whole.
 * @property {Triangle[]} triangles
 * @property {Bounds} bounds
 */

const SKYWARD = [0, 0, 1000];
/** More walls than this around a place where people walk are a maze, which should not vanish all at once. */
const MOST_HOUSE_TRIANGLES = 150;

/**
 * Triangles that are joined by corners with the same key.
 * @param {Triangle[]} triangles
 * @param {(triangle: Triangle) => string} [keyOf]
 * @returns {Triangle[][]}
 */
export function joined(triangles, keyOf = () => "") {
  const parents = triangles.map((_, index) => index);
  const root = (/** @type {number} */ index) => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index]];
    return index;
  };
  /** @type {Map<string, number>} */
  const owners = new Map();
  triangles.forEach((triangle, index) => {
    const key = keyOf(triangle);
    for (const corner of triangle) {
      const owner = owners.get(`${key} ${corner}`);
      if (owner === undefined) owners.set(`${key} ${corner}`, index);
      else parents[root(index)] = root(owner);
    }
  });
  /** @type {Triangle[][]} */
  const groups = triangles.map(() => []);
  triangles.forEach((triangle, index) => groups[root(index)].push(triangle));
  return groups.filter((group) => group.length);
}

/**
 * Joined triangles that lie in one plane.
 * @param {Triangle[]} triangles
 */
export function facesOf(triangles) {
  return joined(triangles, (triangle) => {
    const normal = normalOf(triangle);
    const side = Math.sign(dot(normal, [0.31, 0.57, 0.76]));
    return String(normal.map((part) => Math.round(part * side * 50)));
  });
}

/**
 * Buildings that nobody enters stay whole; others come apart into faces.
 * @param {Triangle[]} walls
 * @param {Vector[]} haunts
 */
export function wallPieces(walls, haunts) {
  return joined(walls).flatMap((triangles) => {
    /** @type {Piece} */
    const block = { kind: "block", triangles, bounds: boundsOf(triangles.flat()) };
    const near = haunts.filter((haunt) => meetsBox(haunt, SKYWARD, block.bounds));
    // People in the crook of an L-shaped house are within its bounds, but not under its roof.
    const isHouse = triangles.length <= MOST_HOUSE_TRIANGLES && !triangles.every(isUpright);
    const entered = near.some((haunt) => !isHouse || meets(haunt, SKYWARD, block));
    return entered ? facePieces(triangles, haunts) : [block];
  });
}

/** @param {Triangle[]} triangles @param {Vector[]} haunts @returns {Piece[]} */
export function facePieces(triangles, haunts) {
  return facesOf(triangles).map((face) => {
    const shape = { triangles: face, bounds: boundsOf(face.flat()) };
    // The top of a maze is one vast face, and hides little. A ceiling has somebody under it.
    const fades = isUpright(face[0]) || haunts.some((haunt) => meets(haunt, SKYWARD, shape));
    return { ...shape, kind: fades ? "face" : "fixed" };
  });
}

/** @param {Triangle} triangle */
export function isUpright(triangle) {
  return Math.abs(normalOf(triangle)[2]) < 0.1;
}

/**
 * Whether a segment meets a piece.
 * @param {Vector} start
 * @param {Vector} step
 * @param {Omit<Piece, "kind">} piece
 */
export function meets(start, step, { bounds, triangles }) {
  return meetsBox(start, step, bounds) && triangles.some((triangle) => meetsTriangle(start, step, triangle));
}
