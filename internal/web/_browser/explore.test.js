import assert from "node:assert/strict";
import { test } from "node:test";
import { acks1, assertAccessible, assertFits, assertInView, atStep, card, downloaded, emulating, explore, loss, mc, open, phone } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

const lossRun = "?run=send.append.reply.crash.fence.lead";

const choice = (/** @type {Page} */ page, /** @type {string} */ name) => page.locator(".choices").getByRole("link", { name, exact: true });
const choicesAfter = (/** @type {Page} */ page, /** @type {number} */ step) => page.getByRole("heading", { name: `After step ${step},` }).waitFor();
const setting = (/** @type {Page} */ page, /** @type {string} */ key, /** @type {string} */ value) =>
  page.getByRole("group", { name: key }).getByRole("link", { name: value, exact: true });

test("the reader reaches the acks=1 loss, switches to acks=all, and sees the same crash do no harm", async (t) => {
  const { page, quiet } = await open(t, (await explore(t, ...acks1)).address);
  for (const [i, sentence] of loss.entries()) {
    assert.equal(await page.locator(".conclusion").count(), 0);
    await choice(page, sentence).click();
    await atStep(page, i + 1);
  }
  await assertInView(page.getByText("no-lost-ack is broken. A was acknowledged in step 3").last());
  assert.match(await card(page, "b2"), /the leader lacks A$/);

  await setting(page, "acks", "all").click();
  await atStep(page, 5);
  assert.match(await page.locator(".comparison p").innerText(), /^The runs part at step 3\. No ack for A yet: b2 and b3 lack A\./);
  assert.match(await page.locator(".comparison thead").innerText(), /acks=1.* breaks no-lost-ack\s+acks=all.* breaks nothing so far/);
  assert.match(await page.locator(".differs").innerText(), /^3 producer gets the ack for A\s+not possible$/);
  assert.match(await card(page, "b1"), /^b1 down/);
  assert.match(await card(page, "producer"), /pending A acked none /);
  assert.equal(await page.locator(".conclusion, .harm").count(), 0);

  await page.getByRole("link", { name: "Show the other run" }).click();
  await atStep(page, 6);
  await page.getByRole("link", { name: "Stop comparing" }).click();
  await page.locator(".comparison").waitFor({ state: "detached" });
  quiet();
});

test("settings that cannot be are refused in view, and the run stays", async (t) => {
  const { page } = await open(t, (await explore(t, ...acks1)).address + lossRun);
  await setting(page, "enable.idempotence", "true").click();
  await assertInView(page.getByRole("alert").filter({ hasText: /not possible: .*acks/ }));
  await setting(page, "min.insync.replicas", "2").click();
  await page.getByText("The runs have the same steps.").last().waitFor();
  assert.equal(await page.getByRole("alert").innerText(), "");
});

test("a step does not reload the page, and keeps focus and scroll", async (t) => {
  const { page } = await open(t, (await explore(t, ...acks1)).address, { viewport: { width: 1280, height: 400 } });
  await page.evaluate(() => {
    document.body.id = "same";
    scrollTo(0, 80);
  });
  await choice(page, loss[0]).evaluate((link) => link.focus({ preventScroll: true }));
  await page.keyboard.press("Enter");
  await atStep(page, 1);
  assert.deepEqual(await page.evaluate(() => [document.body.id, scrollY, document.activeElement?.matches(".choices a")]), ["same", 80, true]);
});

test("a step takes one key, and the browser's back button undoes it", async (t) => {
  const { page, quiet } = await open(t, (await explore(t, ...acks1)).address);
  for (const [i, sentence] of loss.entries()) {
    await page.keyboard.press(String(await choice(page, sentence).getAttribute("data-key")));
    await choicesAfter(page, i + 1);
  }
  await page.evaluate(() => history.back());
  await choicesAfter(page, 5);
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await choicesAfter(page, 3);
  await choice(page, "b3 crashes").click();
  await choicesAfter(page, 4);
  await page.reload();
  await atStep(page, 4);
  assert.match(await card(page, "b3"), /down/);
  quiet();
});

test("on a phone the first screen offers a choice", async (t) => {
  const { page } = await open(t, (await explore(t, ...acks1)).address, phone);
  await assertInView(choice(page, loss[0]));
  await choice(page, loss[0]).click();
  await assertInView(choice(page, loss[1]));
  await setting(page, "acks", "all").click();
  await page.locator(".comparison").waitFor();
  await assertFits(page);
});

test("the page says why an ack is not offered", async (t) => {
  const { page } = await open(t, (await explore(t, "--faults", "crash:1")).address + "?run=send.append.fetch");
  await assertInView(page.getByText("No ack for A yet: b3 lacks A"));
});

test("every action says so if the server is gone, and can be retried", async (t) => {
  const { address, stop } = await explore(t, ...acks1);
  const { page } = await open(t, address + "?run=send.append");
  await stop();
  const actions = [
    page.getByRole("button", { name: "Shortest way" }), page.getByRole("link", { name: "Save this run" }), setting(page, "acks", "all"),
    page.getByRole("link", { name: "Start again" }), page.getByRole("button", { name: "Back" }), page.getByRole("button", { name: "Next" }),
  ];
  for (const action of actions) {
    await page.getByRole("alert").evaluate((alert) => alert.replaceChildren());
    await action.click();
    await assertInView(page.getByText("mc explore does not answer"));
  }
  const again = await explore(t, ...acks1, "--port", new URL(address).port);
  await page.getByRole("button", { name: "Retry" }).click();
  await page.locator(".panel:not([aria-busy])").waitFor();
  await again.stop();
  await choice(page, loss[2]).click();
  await assertInView(page.getByText("mc explore does not answer"));
  await explore(t, ...acks1, "--port", new URL(address).port);
  await page.getByRole("button", { name: "Retry" }).click();
  await atStep(page, 3);
});

test("the whole run is saved, whichever step shows", async (t) => {
  const { page, quiet } = await open(t, (await explore(t, ...acks1)).address + lossRun);
  await page.keyboard.press("Home");
  await choicesAfter(page, 0);
  await page.getByRole("link", { name: "Save this run" }).click();
  const { status, stdout, stderr } = mc("trace", await downloaded());
  assert.equal(status, 1, stderr);
  assert.match(stdout, /no-lost-ack: broken by 1 crash, in 6 steps/);
  quiet();
});

test("the shortest way from here is found, or that there is none, and the chosen property stays", async (t) => {
  const { page, quiet } = await open(t, (await explore(t, ...acks1)).address + "?run=send.append.reply.crash3");
  const ask = () => page.getByRole("button", { name: "Shortest way" }).click();
  await page.getByRole("combobox").selectOption("no-lost-ack");
  await ask();
  await page.getByText("None within the bounds.").waitFor();
  await page.getByRole("button", { name: "Back" }).click();
  await choicesAfter(page, 3);
  assert.equal(await page.getByRole("combobox").inputValue(), "no-lost-ack");
  await ask();
  await page.getByRole("link", { name: "Take this way" }).click();
  await page.locator(".conclusion", { hasText: "no-lost-ack is broken." }).waitFor();
  assert.match(await page.locator(".caption").innerText(), /b1 loses power, and with it the unsynced A/);
  await page.evaluate(() => history.back());
  await page.locator(".conclusion").waitFor({ state: "detached" });
  assert.equal(await page.getByRole("combobox").inputValue(), "no-lost-ack");
  quiet();
});

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`axe finds nothing in the ${colorScheme} explorer`, colorScheme === "dark" ? emulating : {}, async (t) => {
    const { address } = await explore(t, ...acks1);
    for (const query of ["", lossRun, "?acks=all&was=" + encodeURIComponent(lossRun.slice(1)), "?run=reply"]) {
      for (const size of [{}, phone]) await assertAccessible((await open(t, address + query, { colorScheme, ...size })).page);
    }
  });
}
