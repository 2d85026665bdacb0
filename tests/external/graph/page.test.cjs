// Drives the page that `pimap render` writes, in a headless browser with the network off.
// PAGE_BROWSER is the browser's program: `chromium`, or one whose name starts with `firefox`.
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
const workspace = path.join(scratch, "workspace");
const PHONE = { width: 390, height: 780 };
let browser;

const crate = (name, rest = "") => `[package]\nname = "${name}"\n${rest}`;
const WORKSPACE = {
  "Cargo.toml": '[workspace]\nmembers = ["*"]\n',
  "app/Cargo.toml": crate("app", '[dependencies]\nweb = { path = "../web" }\n[dev-dependencies]\nmocks = { path = "../mocks" }\n'),
  "app/src/main.rs": "use web::Router;\n\nfn main() {\n    Router::new(80);\n}\n",
  "app/src/router_list.rs": "pub struct RouterList;\n",
  "web/Cargo.toml": crate("web"),
  "web/src/lib.rs": "pub struct Router;\n\nimpl Router {\n    pub fn new(port: u16) -> Self {\n        Self\n    }\n}\n",
  "web/src/many.rs": Array.from({ length: 90 }, (_, at) => `pub fn handler_${at}() {}\n`).join(""),
  "mocks/Cargo.toml": crate("mocks"),
  "mocks/src/lib.rs": "pub fn mock() {}\n",
};

before(async () => {
  fs.cpSync(path.join(__dirname, "../../../fixtures/shop"), shop, { recursive: true });
  fs.mkdirSync(path.join(shop, "odd"));
  for (const name of HOSTILE) {
    fs.writeFileSync(path.join(shop, "odd", name), '"""Ends </script><script>alert(1)</script> early."""\n');
  }
  execFileSync("git", ["init", "-q"], { cwd: shop });
  for (const [name, text] of Object.entries(WORKSPACE)) {
    fs.mkdirSync(path.dirname(path.join(workspace, name)), { recursive: true });
    fs.writeFileSync(path.join(workspace, name), text);
  }
  for (const command of ["init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm work"]) {
    execFileSync("git", command.split(" "), { cwd: workspace });
  }
  browser = await launch(process.env.PAGE_BROWSER ?? "chromium");
});

after(async () => {
  await browser?.close();
  fs.rmSync(scratch, { recursive: true });
});

function launch(program) {
  const executablePath = execFileSync("which", [program], { encoding: "utf8" }).trim();
  const options = { executablePath, timeout: 120_000 };
  if (program.startsWith("firefox")) return puppeteer.launch({ ...options, browser: "firefox" });
  // Chromium has no sandbox for root, as which containers often run.
  const args = process.getuid() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({ ...options, args, pipe: true });
}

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
const focused = (page) => page.evaluate(() => document.activeElement.textContent);
const isInView = (page, selector) =>
  page.$eval(selector, (node) => {
    const { x, y, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + 4, y + height / 2));
  });
// Firefox reports no navigation for some steps within a page, so `page.goBack` would wait in vain.
const goBack = (page) => page.evaluate("history.back()");
const showFiles = (page) => page.$eval("#show-files", (button) => button.click());
const clickTile = (page, item) => page.click(`.tile[data-path="${item}"]`, { offset: { x: 8, y: 8 } });

test("it states its snapshot, its coverage and how to make it again", async (context) => {
  const [caption] = await texts(await open(context, workspace), "#caption");
  assert.match(caption, /^Snapshot scan:[0-9a-f]{12} \(work tree.*Coverage: \d+ of \d+ files.*Not verified/s);
  assert.match(caption, /Commit: [0-9a-f]{12}\. Regenerate: pimap render --format html -o map\.html$/);
});

test("tiles fill the map", async (context) => {
  const page = await open(context, shop);
  await showFiles(page);
  const share = await page.$eval("#map", (map) => {
    const outer = [...map.children].filter((tile) => !tile.dataset.path.includes("/"));
    const area = (node) => node.getBoundingClientRect().width * node.getBoundingClientRect().height;
    return outer.reduce((sum, tile) => sum + area(tile), 0) / area(map);
  });
  assert.ok(Math.abs(share - 1) < 0.02, `tiles cover ${share} of the map`);
});

test("a click zooms in, and Escape and Back zoom out", async (context) => {
  const page = await open(context, shop);
  await showFiles(page);
  await clickTile(page, "src");
  await clickTile(page, "src/cart");
  assert.deepEqual(await texts(page, "#trail button"), ["shop", "src", "cart"]);
  await page.keyboard.press("Escape");
  assert.deepEqual(await texts(page, "#trail button"), ["shop", "src"]);
  await goBack(page);
  await page.waitForFunction(() => document.querySelectorAll("#trail button").length === 3);
});

test("search leads to a file, whose consumers are those that a query gives", async (context) => {
  const page = await open(context, shop);
  await page.keyboard.press("/");
  await page.keyboard.type("money.rs\n");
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

test("it opens on which package uses which, with ties for tests marked", async (context) => {
  const page = await open(context, workspace);
  assert.deepEqual((await texts(page, ".part strong")).sort(), ["app", "mocks", "web"]);
  assert.deepEqual([(await page.$$(".arrow")).length, (await page.$$(".arrow.for-tests")).length], [2, 1]);
  await page.click('.part[data-path="app"]');
  assert.deepEqual((await rows(page, "Uses")).sort(), ["mocksonly in tests or for development", "web"]);
});

test("search takes the spellings of a query, and a symbol shows its signature and callers", async (context) => {
  const page = await open(context, workspace);
  const spellings = { "web/src/": "src", "web.src.many": "many.rs", Router: "Router", "web::Router::new": "Router.new" };
  for (const [typed, heading] of Object.entries(spellings)) {
    await page.type("#search", `${typed}\n`);
    assert.deepEqual(await texts(page, "#panel h1"), [heading]);
  }
  assert.deepEqual(await texts(page, "#panel pre"), ["pub fn new(port: u16) -> Self"]);
  assert.deepEqual(await rows(page, "Callers and other users"), ["app/src/main.rs:4main"]);
});

test("a file outside the view is marked as partial, and one that has gone gets a note", async (context) => {
  const page = await open(context, workspace, "web");
  await page.type("#search", "lib.rs\n");
  await page.click('[data-list="Consumers"] .row');
  assert.match((await texts(page, ".note")).join(), /^Partial/);
  await page.goto(`${page.url().split("#")[0]}#at=web/gone.rs`);
  assert.deepEqual(await texts(page, ".note"), ["Not in this snapshot: web/gone.rs"]);
});

test("the keyboard reaches results and children, and keeps its focus", async (context) => {
  const page = await open(context, workspace);
  await page.type("#search", "handler_1");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  assert.equal(await focused(page), "handler_10");
  for (const key of ["Escape", "Escape", "ArrowDown"]) await page.keyboard.press(key);
  assert.equal(await focused(page), (await rows(page, "Contents"))[0]);
});

test("Back brings back the search, the opened list, the scroll and the title", async (context) => {
  const page = await open(context, workspace);
  const state = async () => [await page.title(), (await rows(page, "Matches")).length, await page.$eval("#panel", (panel) => panel.scrollTop)];
  await page.type("#search", "handler");
  await page.click(".more");
  await page.focus(".row:nth-child(85)");
  const before = await state();
  assert.ok(before[1] >= 90 && before[2] > 0);
  await page.keyboard.press("Enter");
  assert.equal(await page.title(), "handler_84 · workspace");
  await goBack(page);
  await page.waitForSelector('[data-list="Matches"]');
  assert.deepEqual(await state(), before);
});

test("on a phone, results and headings are in view and nothing overflows", async (context) => {
  const page = await open(context, workspace);
  await page.setViewport(PHONE);
  await page.type("#search", "Router::new");
  assert.ok(await isInView(page, '[data-list="Matches"] .row'));
  await page.keyboard.press("Enter");
  await page.click('[data-list="Callers and other users"] .row');
  assert.ok(await isInView(page, "#panel h1"));
  await page.click("#show-parts");
  assert.ok(await isInView(page, ".part"));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
});

test("a real repository opens", { skip: !process.env.PAGE_REPOSITORY }, async (context) => {
  const page = await open(context, process.env.PAGE_REPOSITORY);
  assert.ok((await texts(page, ".part")).length > 2);
  if (process.env.PAGE_SCREENSHOT) await page.screenshot({ path: process.env.PAGE_SCREENSHOT });
  await page.click('[data-list="Most used files"] .row');
  assert.ok((await rows(page, "Consumers")).length > 0);
});
