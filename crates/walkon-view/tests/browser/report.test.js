// Uses the report of the `street` example as a reader would. The variable REPORT names its file.

import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";

import { launch, open, seek, settle } from "./browser.js";

const HOSTILE = '</script><img src=x onerror="window.hacked=1"><!--';
/** Software rendering is slow, so the window is small. */
const SMALL = { viewport: { width: 1000, height: 620 } };

describe("a report", () => {
  let browser, page, problems;
  before(async () => {
    browser = await launch();
    ({ page, problems } = await open(browser, process.env.REPORT, SMALL));
  });
  afterEach(() => assert.deepEqual(problems.splice(0), [], "there are no errors and no requests"));
  after(() => browser?.close());

  const time = async () => Number(await page.inputValue("#scrub"));
  const why = () => page.innerText("#why");
  const pressed = () => page.innerText('#cameras [aria-pressed="true"]');
  const namePlace = () =>
    page.locator("#labels .name").evaluate(({ style }) => [style.left, style.top].map(parseFloat));

  /** The canvas alone, without the labels and buttons over it. */
  async function picture() {
    await settle(page);
    const style = "#stage > :not(canvas) { display: none } canvas { outline: none }";
    return (await page.locator("canvas").screenshot({ style })).toString("base64");
  }

  async function assertDrawn() {
    const colours = await page.evaluate(
      async (png) => {
        const image = new Image();
        image.src = `data:image/png;base64,${png}`;
        await image.decode();
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(image, 0, 0);
        return new Set(new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer)).size;
      },
      await picture(),
    );
    assert.ok(colours > 1000, `the picture has only ${colours} colours`);
  }

  async function assertChanges(what, act) {
    const earlier = await picture();
    await act();
    assert.ok(earlier !== (await picture()), `${what} changes the picture`);
  }

  test("plays at once with the first explained actor chosen, and pauses", async () => {
    await page.waitForFunction(() => document.querySelector("#scrub").valueAsNumber > 0.2);
    assert.equal(await page.innerText("#labels .name"), "Walker 1");
    await page.getByRole("button", { name: "Pause" }).click();
    const paused = await time();
    await settle(page);
    assert.equal(await time(), paused);
  });

  test("draws a picture that depends on the time, also between frames", async () => {
    await seek(page, 10);
    await assertDrawn();
    const first = await picture();
    await assertChanges("half a frame", () => seek(page, 10.05));
    await seek(page, 10);
    assert.ok(first === (await picture()), "the same time gives the same picture");
  });

  test("has a timeline to scrub, step, speed up and jump along", async () => {
    const { width } = await page.locator("#scrub").boundingBox();
    await page.click("#scrub", { position: { x: width / 2, y: 8 } });
    const middle = await time();
    assert.ok(Math.abs(middle - 20) < 1);
    await page.keyboard.press("ArrowRight");
    assert.ok(Math.abs((await time()) - middle - 0.1) < 1e-6);

    await page.selectOption("#speed", "16");
    await page.press("canvas", "Space");
    await page.waitForFunction(() => {
      const { last } = window;
      window.last = { real: performance.now() / 1000, shown: document.querySelector("#scrub").valueAsNumber };
      return last && window.last.shown - last.shown > 8 * (window.last.real - last.real);
    });
    await page.press("canvas", "Space");

    const mark = page.locator("#marks :not(.chosen)").last();
    const [, seconds, name] = (await mark.getAttribute("title")).match(/(.*) s · (.*): /);
    await mark.press("Enter");
    await settle(page);
    assert.match(await why(), /Events\s+crossed/i);
    assert.equal(await page.innerText("#labels .name"), name);
    assert.equal(await time(), Number(seconds));
  });

  test("says why an actor acts when it is clicked", async () => {
    await page.selectOption("#actors", { label: "Walker 1" });
    await seek(page, 0);
    const [x, y] = await namePlace();
    await page.press("canvas", "Escape");
    await settle(page);
    assert.match(await why(), /Click an actor/);
    await page.click("canvas", { position: { x, y: y + 6 } });
    await settle(page);
    assert.match(await why(), /Walks along the pavement/);
    await seek(page, 7.9);
    assert.match(await why(), /Waits for the light[^]*light is red[^]*light\s+red/);
    await seek(page, 39.9);
    assert.match(await why(), /Not in the scene/);
  });

  test("orbits by mouse, wheel, keys and touch", async () => {
    await seek(page, 10);
    const { x, y } = await page.locator("canvas").boundingBox();
    await assertChanges("dragging", async () => {
      await page.mouse.move(x + 300, y + 200);
      await page.mouse.down();
      await page.mouse.move(x + 360, y + 220);
      await page.mouse.up();
    });
    await assertChanges("the wheel", () => page.mouse.wheel(0, -200));
    await assertChanges("an arrow key", () => page.keyboard.press("ArrowLeft"));
    await assertChanges("pinching", async () => {
      const session = await page.context().newCDPSession(page);
      const fingers = (gap) => [-1, 1].map((side, id) => ({ id, x: x + 300 + side * gap, y: y + 200 }));
      await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
      await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(60) });
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    });
    assert.equal(await pressed(), "Orbit");
  });

  test("follows the chosen actor", async () => {
    const { width } = await page.locator("canvas").boundingBox();
    await assertChanges("following", () => page.click("#follow"));
    for (const seconds of [2, 14]) {
      await seek(page, seconds);
      assert.ok(Math.abs((await namePlace())[0] - width / 2) < 1);
    }
    assert.equal(await pressed(), "Follow");
    await assertChanges("orbiting again", () => page.press("canvas", "o"));
    assert.equal(await pressed(), "Orbit");
  });

  test("shows hostile text as text", async () => {
    await page.selectOption("#actors", { label: HOSTILE });
    await page.locator("#marks .chosen").press("Enter");
    await settle(page);
    const places = [
      "#tabs",
      "#labels .name",
      "#labels .event",
      "#why",
      "#figures",
      ".legend",
      ".plot text",
      "td",
      ".note",
    ];
    for (const place of places) {
      assert.ok(
        (await page.locator(place).allTextContents()).some((text) => text.includes(HOSTILE)),
        place,
      );
    }
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.evaluate(() => window.hacked), undefined);
  });

  test("shows a crowd in a maze, storeys and an empty replay in tabs", async () => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.getByRole("tab", { name: "Maze" }).click();
    await assertDrawn();
    assert.equal(await page.locator("#actors optgroup option").count(), 2000);
    await page.keyboard.press("ArrowRight");
    await assertDrawn();
    assert.equal(await page.innerText('[aria-selected="true"]'), "Storeys");
    await assertChanges("the empty replay", () => page.keyboard.press("ArrowRight"));
    assert.equal(await page.innerText("#clock"), "0.0 / 0.0 s");
  });
});

test("without WebGL2 a report says so, and still explains", async () => {
  const browser = await launch("--disable-3d-apis");
  try {
    const { page, problems } = await open(browser, process.env.REPORT, SMALL);
    assert.match(await page.getByRole("alert").innerText(), /no WebGL2/);
    await page.waitForSelector("#why h2");
    assert.deepEqual(problems, []);
  } finally {
    await browser.close();
  }
});
