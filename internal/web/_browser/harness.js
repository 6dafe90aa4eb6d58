// What the browser tests share. MC names the built program, and BROWSER_PATH Chromium or Firefox.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium, firefox } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */
/** @typedef {import("node:test").TestContext} TestContext */

const { MC, BROWSER_PATH: executablePath } = process.env;
assert(MC && executablePath, "run these tests with .ci/browser");
const program = MC;

export const folder = mkdtempSync(join(tmpdir(), "mc-browser-"));
const downloadsPath = mkdtempSync(join(folder, "downloads-"));
const inFirefox = basename(executablePath).includes("firefox");
// Firefox is driven over WebDriver BiDi. package.json pins Playwright, since later ones need a command that its ESR lacks.
const browser = await (inFirefox
  ? firefox.launch({ executablePath, downloadsPath, channel: "moz-firefox" })
  : chromium.launch({ executablePath, downloadsPath, args: ["--disable-gpu", "--disable-quic"] }));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** The options of a test that switches scripts off, or asks for print or for the dark scheme. */
export const emulating = { skip: inFirefox && "Firefox cannot be told to emulate this" };

export const acks1 = ["--acks", "1", "--faults", "drop,crash,partition,power-loss,disk-loss", "--max-faults", "1"];
export const loss = ["producer sends A to b1", "b1 appends A at offset 0", "producer gets the ack for A", "b1 crashes", "controller fences b1 and elects b2", "b2 starts to lead"];

export const phone = { viewport: { width: 360, height: 740 } };

/** @param {string[]} args */
export const mc = (...args) => spawnSync(program, args, { cwd: folder, encoding: "utf8" });

/**
 * Saves a command's page, and returns its address.
 * @param {string[]} args
 */
export function save(...args) {
  const { status, stdout, stderr } = mc(...args, "--format", "html");
  assert(status === 0 || status === 1, stderr);
  const path = join(mkdtempSync(join(folder, "page-")), "page.html");
  writeFileSync(path, stdout);
  return pathToFileURL(path).href;
}

/**
 * Starts mc explore. Ctrl-C must end it cleanly, when stop is called or else after the test.
 * @param {TestContext} t
 * @param {string[]} args
 */
export async function explore(t, ...args) {
  const server = spawn(program, ["explore", ...args], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const exit = once(server, "exit");
  const stop = async () => {
    server.kill("SIGINT");
    assert.deepEqual(await exit, [0, null]);
  };
  t.after(stop);
  for await (const address of createInterface(server.stdout)) return { address, stop };
  throw new Error("mc explore printed no address");
}

/**
 * Opens a page until the test ends. Call quiet to assert that it has logged no error, and asked for nothing outside its own address.
 * @param {TestContext} t
 * @param {string} address
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function open(t, address, options) {
  const page = await browser.newPage(options);
  t.after(() => page.close());
  page.setDefaultTimeout(15_000);
  /** @type {string[]} */
  const noise = [];
  page.on("console", (message) => noise.push(message.text()));
  page.on("pageerror", (error) => noise.push(error.message));
  const own = [address.split(/[?#]/)[0], "data:", "blob:"];
  page.on("request", (request) => own.some((start) => request.url().startsWith(start)) || noise.push(request.url()));
  await page.goto(address);
  return { page, quiet: () => assert.deepEqual(noise, []) };
}

/** Waits for the one file that the tests download, and returns its path. Firefox sends no event for it. */
export async function downloaded() {
  for (let tries = 0; tries < 150; tries++, await setTimeout(100)) {
    const paths = readdirSync(downloadsPath).map((name) => join(downloadsPath, name));
    if (paths.length === 1 && !paths[0].endsWith(".crdownload") && statSync(paths[0]).size > 0) return paths[0];
  }
  throw new Error("nothing was downloaded");
}

/**
 * What the picture shows of one party, in one line.
 * @param {Page | Locator} within
 * @param {string} party
 */
export const card = async (within, party) => (await within.locator(`[data-party="${party}"] .card:visible`).innerText()).replace(/\s+/g, " ");

/**
 * Waits until a player shows a step.
 * @param {Page | Locator} within
 * @param {number} step
 */
export const atStep = (within, step) => within.getByRole("link", { name: `step ${step} of` }).waitFor();

/**
 * Asserts that nothing sticks out of the window, but for the inside of a table that scrolls.
 * @param {Page} page
 */
export async function assertFits(page) {
  const outside = await page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll("main *:not(.table *)")]
      .filter((element) => {
        const { left, right } = element.getBoundingClientRect();
        return left < 0 || right > innerWidth || (element.matches("html, .card") && element.scrollWidth > element.clientWidth);
      })
      .map((element) => element.outerHTML.slice(0, 120)),
  );
  assert.deepEqual(outside, []);
}

/**
 * Asserts that the middle of an element is in the window, and that nothing lies over it.
 * @param {Locator} locator
 */
export async function assertInView(locator) {
  const seen = await locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
  assert(seen, `${locator} is not in view`);
}

/**
 * Asserts that axe finds nothing against WCAG 2.2 AA or its best practices.
 * @param {Page} page
 */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = /** @type {axe.AxeResults} */ (await page.evaluate("axe.run()"));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 150)} ${nodes[0].failureSummary}`), []);
}
