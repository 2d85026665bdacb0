// Drives the page that `pimap render` writes, in headless Chromium with the network off.
// PAGE_REPOSITORY names a real checkout to open as well, and PAGE_SCREENSHOT where to save its picture.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

const HOSTILE = ["<script>", "<img src=x onerror=alert(1)>.py", "a&b #c%.md"];
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "pimap-page-"));
const shop = path.join(scratch, "shop");
let browser;

before(async () => {
  fs.cpSync(path.join(__dirname, "../../../fixtures/shop"), shop, { recursive: true });
  fs.mkdirSync(path.join(shop, "odd"));
  for (const name of HOSTILE) {
    fs.writeFileSync(path.join(shop, "odd", name), '"""Ends </script><script>alert(1)</script> early."""\n');
  }
  execFileSync("git", ["init", "-q"], { cwd: shop });
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  // Chromium has no sandbox for root, as which containers often run.
  const args = process.getuid() === 0 ? ["--no-sandbox"] : [];
  browser = await puppeteer.launch({ executablePath, args, pipe: true, timeout: 120_000 });
});

after(async () => {
  await browser?.close();
  fs.rmSync(scratch, { recursive: true });
});

/** Opens a view. The test fails if the page logs an error, opens a dialog or asks for another file. */
async function open(context, repository, ...args) {
  const file = path.join(scratch, "map.html");
  execFileSync("pimap", ["render", "-o", file, ...args], { cwd: repository });
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push("dialog") && dialog.dismiss());
  page.on("request", (request) => /^data:|map\.html/.test(request.url()) || faults.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.setOfflineMode(true);
  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(pathToFileURL(file).href);
  return page;
}

const texts = (page, selector) => page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));
const rows = (page, list) => texts(page, `[data-list="${list}"] .row`);
const clickTile = (page, item) => page.click(`.tile[data-path="${item}"]`, { offset: { x: 8, y: 8 } });

test("it states its snapshot, its coverage and how to make it again", async (context) => {
  const [caption] = await texts(await open(context, shop), "#caption");
  assert.match(caption, /^Snapshot scan:[0-9a-f]{12} \(work tree.*Coverage: \d+ of \d+ files.*Not verified/s);
  assert.match(caption, /pimap render --format html$/);
});

test("tiles fill the map", async (context) => {
  const page = await open(context, shop);
  const share = await page.$eval("#map", (map) => {
    const outer = [...map.children].filter((tile) => !tile.dataset.path.includes("/"));
    const area = (node) => node.getBoundingClientRect().width * node.getBoundingClientRect().height;
    return outer.reduce((sum, tile) => sum + area(tile), 0) / area(map);
  });
  assert.ok(Math.abs(share - 1) < 0.02, `tiles cover ${share} of the map`);
});

test("a click zooms in, and Escape and Back zoom out", async (context) => {
  const page = await open(context, shop);
  await clickTile(page, "src");
  await clickTile(page, "src/cart");
  assert.deepEqual(await texts(page, "#trail button"), ["shop", "src", "cart"]);
  await page.keyboard.press("Escape");
  assert.deepEqual(await texts(page, "#trail button"), ["shop", "src"]);
  await page.goBack();
  await page.waitForFunction(() => document.querySelectorAll("#trail button").length === 3);
});

test("search leads to a file, whose consumers are those that a query gives", async (context) => {
  const page = await open(context, shop);
  await page.keyboard.press("/");
  await page.keyboard.type("money\n");
  assert.deepEqual(await texts(page, "#panel h1"), ["money.rs"]);
  assert.notDeepEqual(await texts(page, "#panel .role"), [""]);
  const answer = JSON.parse(execFileSync("pimap", ["--json", "query", "consumers", "src/money.rs"], { cwd: shop }));
  const consumers = answer.assets.map((asset) => asset.path).sort();
  assert.ok(consumers.length > 1);
  assert.deepEqual((await rows(page, "Consumers")).sort(), consumers);
  await page.click('[data-list="Consumers"] .row');
  assert.ok((await rows(page, "Dependencies")).includes("src/money.rs"));
});

test("names and roles that look like markup are shown as text", async (context) => {
  const page = await open(context, shop, "odd");
  assert.deepEqual((await texts(page, ".tile span")).sort(), [...HOSTILE].sort());
  for (const name of HOSTILE) {
    await page.type("#search", `${name}\n`);
    assert.deepEqual(await texts(page, "#panel h1"), [name]);
  }
  assert.equal((await page.$$("script, img")).length, 2);
});

test("a real repository opens", { skip: !process.env.PAGE_REPOSITORY }, async (context) => {
  const page = await open(context, process.env.PAGE_REPOSITORY);
  assert.ok((await texts(page, ".tile")).length > 20);
  await page.click('[data-list="Most used files"] .row');
  assert.ok((await rows(page, "Consumers")).length > 0);
  if (process.env.PAGE_SCREENSHOT) await page.screenshot({ path: process.env.PAGE_SCREENSHOT });
});
