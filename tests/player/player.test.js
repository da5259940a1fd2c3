// The player in headless Chromium, on a clock that moves only when a test moves it.
// tools/check-player runs this, with the two programs' paths in HASHLIFE and CHROMIUM.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */

const folder = mkdtempSync(join(tmpdir(), "hashlife-player-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * @param {string} options For `hashlife render`.
 * @param {string} [input]
 * @returns {string} The page.
 */
function render(options, input) {
  const words = `render ${options} --format html -o -`.split(" ");
  return execFileSync(process.env.HASHLIFE ?? "hashlife", words, { input, encoding: "utf8" });
}

/**
 * Define a test of a page, which must also raise no error and ask for nothing but itself.
 * @param {string} name
 * @param {string} html
 * @param {(player: Locator, page: Page) => Promise<void>} check
 * @param {import("playwright-core").BrowserContextOptions} [settings]
 */
function testPage(name, html, check, settings) {
  test(name, async () => {
    const path = join(folder, "page.html");
    const address = pathToFileURL(path).href;
    writeFileSync(path, html);
    const page = await browser.newPage(settings);
    /** @type {string[]} */
    const surprises = [];
    page.on("pageerror", (error) => surprises.push(error.message));
    page.on("request", (request) => request.url() === address || surprises.push(request.url()));
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(1e9);
    await page.goto(address);
    await check(page.locator(".hashlife-player").first(), page);
    await page.close();
    assert.deepEqual(surprises, []);
  });
}

/**
 * @param {Locator} player
 * @param {"generation" | "population"} [name]
 * @returns {Promise<string>}
 */
function shown(player, name = "generation") {
  return player.locator(`[data-shows=${name}]`).innerText();
}

/**
 * @param {Locator} player
 * @param {number} count
 * @returns {Promise<string>} The generation after each of `count` tenths of a second.
 */
async function watch(player, count) {
  const generations = [];
  while (generations.length < count) {
    await player.page().clock.runFor(100);
    generations.push(await shown(player));
  }
  return generations.join(" ");
}

/**
 * @param {Locator} player
 * @returns {Promise<string>} The picture's rows, with "o" for a bright pixel.
 */
function cells(player) {
  return player.locator("img").evaluate(async (/** @type {HTMLImageElement} */ image) => {
    await image.decode();
    const { naturalWidth: width, naturalHeight: height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context?.drawImage(image, 0, 0);
    const reds = context?.getImageData(0, 0, width, height).data.filter((_, i) => i % 4 === 0);
    const marks = Array.from(reds ?? [], (red) => (red > 128 ? "o" : "."));
    return marks.map((mark, i) => (i > 0 && i % width === 0 ? "/" : "") + mark).join("");
  });
}

const fourFrames = "r-pentomino --frames 4 --cell 1 --window -1,-1,4,4";

testPage("loops, and pauses", render(fourFrames), async (player) => {
  assert.equal(await watch(player, 6), "1 2 3 0 1 2");
  await player.getByLabel("Pause").click();
  assert.equal(await watch(player, 2), "2 2");
  await player.getByLabel("Play").click();
  assert.equal(await watch(player, 2), "3 0");
});

testPage("plays once, and again", render(`${fourFrames} --mode once`), async (player) => {
  assert.equal(await watch(player, 5), "1 2 3 3 3");
  await player.getByLabel("Play").click();
  assert.equal(await watch(player, 2), "1 2");
});

testPage("reflects, until told to loop", render(`${fourFrames} --mode reflect`), async (player) => {
  assert.equal(await watch(player, 10), "1 2 3 2 1 0 1 2 3 2");
  await player.getByLabel("At the end").selectOption("loop");
  assert.equal(await watch(player, 2), "3 0");
});

testPage("steps and slides through the right pictures", render(fourFrames), async (player) => {
  assert.equal(await cells(player), "..../..oo/.oo./..o.");
  await player.getByLabel("Step forward").click();
  assert.equal(await cells(player), "..../.ooo/.o../.oo.");
  assert.equal(await shown(player, "population"), "6");
  assert.equal(await watch(player, 2), "1 1");
  await player.getByLabel("Frame").fill("3");
  assert.equal(await shown(player, "population"), "9");
  await player.getByLabel("Step back").click();
  assert.equal(await player.getByLabel("Frame").inputValue(), "2");
});

testPage("changes speed", render("glider --interval 200 -i 5"), async (player) => {
  assert.equal(await watch(player, 4), "0 5 5 10");
  await player.getByLabel("Speed").selectOption("4");
  assert.equal(await watch(player, 2), "20 30");
});

testPage("obeys the keyboard", render("glider --frames 50"), async (player) => {
  for (const [key, generations] of [
    ["Space", "0 0"],
    ["End", "49 49"],
    ["ArrowLeft", "48 48"],
    ["Home", "0 0"],
    ["ArrowRight", "1 1"],
    ["Space", "2 3"],
    ["+", "5 7"],
    ["-", "8 9"],
  ]) {
    await player.press(key);
    assert.equal(await watch(player, 2), generations, key);
  }
  await player.press("m");
  assert.equal(await player.getByLabel("At the end").inputValue(), "once");
  await player.getByLabel("Pause").press("Space");
  assert.equal(await watch(player, 2), "9 9", "a focused button acts once");
});

testPage("shows huge numbers", render("gosper-gun -g 6e400 --frames 1"), async (player) => {
  assert.equal(await shown(player), "6.000e+400");
  assert.equal(await shown(player, "population"), "1.000e+400");
  const exact = await player.locator("[data-shows=generation]").getAttribute("title");
  assert.equal(exact, "6".padEnd(401, "0"));
});

const twoPlayers = `<p>Notes</p><div>${render("glider")}</div><div>${render("toad -i 10")}</div>`;

testPage("shares a page", twoPlayers, async (first, page) => {
  const second = page.locator(".hashlife-player").last();
  await first.press("Space");
  assert.equal(await watch(second, 2), "10 20");
  assert.equal(await shown(first), "0");
  const margin = await page.getByText("Notes").evaluate((p) => getComputedStyle(p).marginTop);
  assert.equal(margin, "16px");
});

testPage("starts when a notebook inserts it", render("glider"), async (first, page) => {
  await page.evaluate(
    (html) => document.body.append(document.createRange().createContextualFragment(html)),
    render("toad -i 10"),
  );
  assert.equal(await watch(page.locator(".hashlife-player").last(), 2), "10 20");
  assert.equal(await shown(first), "2");
});

const name = `</title></b><img src="x" onerror="throw 1">' {{frames}} é`;
const comment = "</pre></script><script>throw 2</script> &amp;";
const awkward = render("- --frames 2", `#N ${name}\n#C ${comment}\nx = 3, y = 1\n3o!\n`);

testPage("keeps names and comments as text", awkward, async (player, page) => {
  assert.equal(await page.title(), name);
  assert.equal(await player.locator("figcaption b").textContent(), name);
  assert.equal(await player.locator("img").getAttribute("alt"), name);
  assert.equal(await player.locator("pre").textContent(), `${comment}\n`);
});

testPage(
  "waits for a reader who asks for less motion",
  render("glider"),
  async (player) => assert.equal(await watch(player, 2), "0 0"),
  { reducedMotion: "reduce" },
);
