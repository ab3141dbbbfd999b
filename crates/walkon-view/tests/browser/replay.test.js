// How the viewer fills in between frames.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Replay } from "../../web/viewer/replay.js";

/** One actor, with a frame each second. */
function bodyAt(seconds, runs) {
  const actor = { name: "", look: "box", size: [100, 100, 100], colour: [0, 0, 0], runs, tints: [], explanations: [] };
  const packed = { times: [0, 1000, 2000, 3000], grounds: [], walls: [], actors: [actor], events: [], texts: [] };
  return new Replay(packed).bodiesAt(seconds)[0];
}

test("a step is filled in, and a jump is not", () => {
  const runs = [{ from: 0, count: 3, steps: [[0, 400, 600], [], [], []] }];
  assert.deepEqual(
    [0.5, 1.5, 2].map((seconds) => bodyAt(seconds, runs).position[0]),
    [2, 4, 10],
  );
  assert.equal(bodyAt(2, runs).travelled, 4);
});

test("an absence is not filled in", () => {
  const runs = [0, 2].map((from) => ({ from, count: 1, steps: [[from * 100], [], [], []] }));
  assert.deepEqual(
    [0.5, 1.5, 2.5, 3].map((seconds) => bodyAt(seconds, runs)?.position[0]),
    [0, undefined, 2, undefined],
  );
});

test("a heading turns the short way round", () => {
  const { heading } = bodyAt(0.5, [{ from: 0, count: 2, steps: [[], [], [], [300, -600]] }]);
  assert.ok(Math.abs(heading - Math.PI) < 1e-6);
});
