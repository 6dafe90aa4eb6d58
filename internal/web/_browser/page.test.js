import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { acks1, assertAccessible, assertFits, assertInView, atStep, card, emulating, explore, folder, loss, open, phone, save } from "./harness.js";

const acks1Page = save("check", ...acks1);
const matrixPage = save("matrix", "--rf", "2", "--faults", "crash:2", "--fresh-producer=false");
const zonesPage = save("check", ...["--zones", "a,a,b,b", "--controllers", "a,b,c", "--min-isr", "2", "--records", "1"],
  ...["--faults", "zone-split:1,zone-loss:1", "--property", "no-lost-ack"]);
const eventsPage = save("check", "--acks", "1", "--events", "restart b2; crash b1", "--records", "1");

test("one screen has the lost record, its cause and the setting that prevents it", async (t) => {
  const { page, quiet } = await open(t, acks1Page);
  await page.getByRole("link", { name: "violated" }).first().click();
  const player = page.locator("#no-lost-ack");
  await atStep(player, 6);
  await assertInView(player.getByRole("img", { name: "no A" }));
  assert.match(await card(player, "b2"), /^b2 leader in ISR .* the leader lacks A$/);
  assert.match(await card(player, "producer"), /acked A .* A counts as safe, but is lost$/);
  assert.match(await card(player, "controller"), /leader b2 .*ISR b2,b3 ELR none/);
  for (const text of [/^A was acknowledged in step 3/, /A is acknowledged while only b1 has it/, /set acks to all.*Price: /]) {
    await assertInView(player.getByText(text).or(player.locator("p", { hasText: text })).first());
  }
  assert.deepEqual(await player.locator(".glossary dt").allInnerTexts(), ["ISR", "ELR", "fenced", "epoch"]);
  quiet();
});

test("the saved page steps through the acks=1 loss", async (t) => {
  const { page, quiet } = await open(t, acks1Page + "#no-lost-ack");
  const player = page.locator("#no-lost-ack");
  await page.keyboard.press("Home");
  const seen = [];
  for (const [i, sentence] of loss.entries()) {
    await atStep(player, i);
    assert.equal(await player.locator(".harm:visible").count(), 0);
    await page.keyboard.press("ArrowRight");
    await atStep(player, i + 1);
    assert.match(await player.locator(".caption").innerText(), new RegExp(sentence + "$"));
    seen.push(await player.locator(".message:visible").allInnerTexts());
  }
  assert.deepEqual(seen, [["produce A"], [], ["ack A"], [], [], ["lead"]]);
  assert.match(await card(player, "b1"), /^b1 down fenced … A /);

  await player.getByRole("slider").fill("2");
  assert.match(await card(player, "b1"), /^b1 leader in ISR … A /);
  assert.match(await card(player, "producer"), /pending A acked none/);
  await player.getByRole("button", { name: "Back" }).click();
  await atStep(player, 1);
  await player.getByRole("link", { name: "b1 crashes" }).click();
  await atStep(player, 4);
  assert.match(await player.locator(".caption").innerText(), /^FAULT/);
  await player.locator(".why a").click();
  await atStep(player, 3);
  assert.match(await player.locator(".caption").innerText(), /^CAUSE producer gets the ack/);
  assert.match(await player.locator(".needs").innerText(), /broker\.session\.timeout\.ms/);
  quiet();
});

test("a duplicate and a record out of order are marked in the leader's log", async (t) => {
  const { page } = await open(t, acks1Page);
  for (const [property, marked, words] of [["no-duplicate", "A,A", "A is committed twice"], ["in-order", "B,A", "B is ahead of A"]]) {
    const leader = page.locator(`#${property} .card.leader.on`);
    assert.equal(String(await leader.locator("i.harmed, i.missing").allInnerTexts()), marked);
    assert.equal(await leader.locator(".harm").innerText(), words);
  }
});

test("each way to break a property has its run", async (t) => {
  const { page, quiet } = await open(t, acks1Page);
  const further = page.locator(".further").first();
  await further.getByText("3 other ways to break no-lost-ack").click();
  assert.deepEqual(await further.locator(".run > summary").allInnerTexts(), ["1 partition", "1 power-loss", "1 disk-loss"]);
  await further.getByText("1 disk-loss", { exact: true }).click();
  await further.locator(".caption", { hasText: "b1 crashes and loses its disk" }).waitFor();
  assert.match(await card(further.locator(".run[open]"), "b1"), /A is gone$/);
  quiet();
});

test("the conclusion stays in view over a long trace", async (t) => {
  const { page } = await open(t, zonesPage, phone);
  await page.locator("#no-lost-ack .legend").evaluate((legend) => legend.scrollIntoView());
  await assertInView(page.locator("#no-lost-ack .conclusion"));
});

test("every zone is drawn, and a cut for as long as it lasts", async (t) => {
  const { page } = await open(t, zonesPage + "#no-lost-ack/0");
  const player = page.locator("#no-lost-ack");
  assert.deepEqual(await player.locator(".title:visible b").allInnerTexts(), ["zone a", "zone b", "zone c"]);
  const steps = await player.locator(".steps span").allInnerTexts();
  const cutAt = steps.findIndex((text) => /between zones? a and (zone )?b/.test(text));
  assert(cutAt > 0 && cutAt < steps.length - 2, String(steps));
  for (const step of steps.keys()) {
    await atStep(player, step);
    assert.deepEqual(await player.locator(".title.on em.bad").allInnerTexts(), step < cutAt ? [] : ["✂ no link to zone b", "✂ no link to zone a"]);
    await page.keyboard.press("ArrowRight");
  }
});

test("the events are on the first screen", async (t) => {
  const { page } = await open(t, eventsPage, phone);
  assert.deepEqual(await page.locator(".events li").allInnerTexts(), ["restart b2", "crash b1"]);
  await assertInView(page.locator(".events"));
});

test("the keys move the trace that is in view", async (t) => {
  const { page } = await open(t, acks1Page);
  const [first, second] = [page.locator("#no-lost-ack"), page.locator("#in-order")];
  await first.getByRole("button", { name: "Back" }).click();
  await atStep(first, 5);
  await second.evaluate((player) => player.scrollIntoView());
  await page.keyboard.press("Home");
  await atStep(second, 0);
  await atStep(first, 5);
  await assertInView(second.locator(".caption"));
});

test("the address of a step opens that step, and its arrow joins the two parties", async (t) => {
  const first = await open(t, acks1Page + "#in-order/0");
  await first.page.keyboard.press("ArrowRight");
  await first.page.waitForFunction(() => location.hash === "#in-order/1");
  const { page, quiet } = await open(t, acks1Page + "#in-order/1");
  const player = page.locator("#in-order");
  await atStep(player, 1);
  const [producer, arrow, broker] = await Promise.all(
    ['[data-party="producer"]', ".shaft", '[data-party="b1"]'].map((part) => player.locator(part).evaluate((e) => e.getBoundingClientRect().toJSON())),
  );
  assert(Math.abs(arrow.left - producer.right) < 3 && Math.abs(arrow.right - broker.left) < 3 && arrow.top > broker.top && arrow.top < broker.bottom);
  await assertInView(player.locator('[data-party="b1"]'));
  quiet();
});

test("without scripts the page has the steps and the last state", emulating, async (t) => {
  const { page } = await open(t, acks1Page, { javaScriptEnabled: false });
  assert.match(await page.locator("#no-lost-ack .steps").innerText(), new RegExp(loss.join(".*"), "s"));
  assert.match(await card(page.locator("#no-lost-ack"), "b2"), /^b2 leader/);
});

test("paper has the last step, whichever the screen shows", emulating, async (t) => {
  const { page } = await open(t, acks1Page + "#no-lost-ack/1");
  await page.emulateMedia({ media: "print" });
  assert.match(await card(page.locator("#no-lost-ack"), "b2"), /the leader lacks A$/);
});

test("a cell of the matrix opens its trace, or brings its row to the top", async (t) => {
  const { page, quiet } = await open(t, matrixPage);
  assert.equal(await page.locator(".player:visible").count(), 0);
  await page.getByRole("row", { name: /^2 2 1 1 off/ }).getByRole("link").first().click();
  const player = page.locator("#row-2-no-lost-ack");
  await page.keyboard.press("ArrowLeft");
  await atStep(player, 5);
  await assertInView(player.locator(".conclusion"));

  await page.getByRole("link", { name: "↑ table" }).click();
  await page.locator(".matrix tr").last().getByRole("link", { name: "holds" }).first().click();
  const title = page.locator(".row > summary").last();
  await assertInView(title);
  assert(await title.evaluate((summary) => summary.getBoundingClientRect().top < 2));
  quiet();
});

test("the matrix has a colour for each grade, and fits a phone", async (t) => {
  const { page } = await open(t, matrixPage, phone);
  const colours = await page.locator(".matrix td:has(a)").evaluateAll((cells) => cells.map((cell) => getComputedStyle(cell).backgroundColor));
  assert.equal(new Set(colours).size, 4);
  await assertInView(page.locator(".matrix td").last());
  assert(await page.locator(".table").first().evaluate((table) => table.scrollWidth <= table.clientWidth));
  await assertFits((await open(t, matrixPage + "#row-2-no-lost-ack/3", phone)).page);
});

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`axe finds nothing in the ${colorScheme} pages`, colorScheme === "dark" ? emulating : {}, async (t) => {
    for (const address of [acks1Page, zonesPage, eventsPage + "#no-lost-ack/2", matrixPage + "#row-2-no-lost-ack"]) {
      for (const size of [{}, phone]) await assertAccessible((await open(t, address, { colorScheme, ...size })).page);
    }
  });
}

const hostile = `</script><img/src="x"/onerror='console.log(1)'>${"w".repeat(60)}`;
writeFileSync(join(folder, "topics.txt"), `Topic: ${hostile} PartitionCount: 1 ReplicationFactor: 6 Configs: min.insync.replicas=1\n`);
const sixBrokers = ["topics.txt", "--zones", `${hostile},b,b,c,c,c`, "--acks", "1", "--records", "1", "--faults", "zone-crash:1", "--property", "no-lost-ack"];

test("users' text stays text, and every step fits a phone", async (t) => {
  for (const address of [save("check", ...sixBrokers), (await explore(t, ...sixBrokers)).address + "?run=send.append.reply.zone-crash"]) {
    const { page, quiet } = await open(t, address, phone);
    assert.equal(await page.locator(".title b").first().textContent(), `zone ${hostile}`);
    assert((await page.locator("h1").innerText()).includes(hostile));
    assert.equal(await page.locator("img").count(), 0);
    await page.locator("details").evaluateAll((folds) => folds.forEach((fold) => fold.setAttribute("open", "")));
    for (const step of await page.locator(".steps a").all()) {
      await step.click();
      await assertFits(page);
    }
    quiet();
  }
});
