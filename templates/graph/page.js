// Joins the treemap, the panel and the search box. The address holds what is shown, so Back works.

import { Model } from "./model.js";
import { conflictList, describe, element, results } from "./panel.js";
import { layOut } from "./treemap.js";

const MIN_LABEL = { width: 44, height: 18 };
const ROLE_ROOM = { width: 110, height: 80 };

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const search = /** @type {HTMLInputElement} */ (part("search"));
/** @type {import("./model.js").Data} */
const data = JSON.parse(part("data").textContent ?? "");
const model = new Model(data);

function current() {
  const address = new URLSearchParams(location.hash.slice(1));
  const zoom = model.byPath.get(address.get("in") ?? "");
  const directory = zoom && !zoom.file ? zoom : model.root;
  return { directory, selected: model.byPath.get(address.get("at") ?? directory.path) ?? directory };
}

/** Zooms into a directory, or selects a file and keeps it in view. @param {import("./model.js").Item} item */
function pick(item) {
  const { directory } = current();
  const isInView = !item.parent || item.lineage().includes(directory);
  const zoom = !item.file ? item : isInView ? directory : item.parent;
  search.value = "";
  const hash = `#${new URLSearchParams({ in: zoom?.path ?? "", at: item.path })}`;
  // Setting `location.hash` would draw again a moment later, under the next click.
  if (hash !== location.hash) history.pushState(null, "", hash);
  draw();
}

function draw() {
  const { directory, selected } = current();
  part("trail").replaceChildren(...directory.lineage().reverse().map(crumb));
  drawMap(directory, selected);
  drawPanel(selected);
}

/** @param {import("./model.js").Item} directory */
function crumb(directory) {
  const button = element("button", "", directory.name);
  button.addEventListener("click", () => pick(directory));
  return button;
}

/** @param {import("./model.js").Item} directory @param {import("./model.js").Item} selected */
function drawMap(directory, selected) {
  const map = part("map");
  const above = (/** @type {"uses" | "usedBy"} */ side) =>
    new Set(selected.file ? selected.ties(side).flatMap((tie) => tie.item.lineage()) : []);
  const marks = { selected: new Set(selected.file ? selected.lineage() : []), uses: above("uses"), consumer: above("usedBy") };
  const tiles = layOut(directory, { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight });
  map.classList.toggle("focused", Boolean(selected.file));
  map.replaceChildren();
  for (const tile of tiles) {
    const marked = Object.entries(marks).filter(([, items]) => !tile.open && items.has(tile.item));
    map.append(tileElement(tile, marked.map(([name]) => name)));
  }
}

/** @param {import("./treemap.js").Tile} tile @param {string[]} marks */
function tileElement({ item, box, level, open }, marks) {
  const isLabelled = box.width >= MIN_LABEL.width && box.height >= MIN_LABEL.height;
  const words = item.name.split(/(?<=[a-z]_)|(?<=[a-z])(?=[A-Z.])/).flatMap((word) => [word, element("wbr", "")]);
  const classes = ["tile", open ? "frame" : item.tint(), item.file ? "" : "directory", isLabelled ? "" : "tiny", ...marks];
  const button = element("button", classes.join(" "), element("span", "", ...(open ? [item.name] : isLabelled ? words : [])));
  if (!open && box.width >= ROLE_ROOM.width && box.height >= ROLE_ROOM.height) {
    button.append(element("small", "", item.role));
  }
  Object.assign(button.style, { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px` });
  button.style.setProperty("--level", `${level}`);
  button.title = `${item.path}\n${item.role}`.trim();
  button.tabIndex = level === 0 && isLabelled ? 0 : -1;
  button.dataset.path = item.path;
  button.addEventListener("click", () => pick(item));
  return button;
}

/** @param {import("./model.js").Item} selected */
function drawPanel(selected) {
  const conflicts = selected === model.root ? conflictList(data.conflicts) : [];
  const content = search.value.trim() ? results(model.search(search.value), pick) : [...describe(selected, pick), ...conflicts];
  part("panel").replaceChildren(...content);
  part("panel").scrollTop = 0;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { directory, selected } = current();
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Enter" && event.target === search && search.value.trim()) {
    model.search(search.value).slice(0, 1).forEach((hit) => pick(hit.item));
  } else if (event.key === "Escape") {
    pick(search.value ? selected : selected.file ? directory : (directory.parent ?? directory));
  }
}

document.title = `${data.caption.title}: asset graph`;
part("caption").replaceChildren(`${data.caption.summary.join(" ")} Regenerate: `, element("code", "", data.caption.regenerate));
search.addEventListener("input", () => drawPanel(current().selected));
addEventListener("keydown", onKey);
addEventListener("hashchange", draw);
addEventListener("resize", () => drawMap(current().directory, current().selected));
draw();
