// The side panel. A repository's text only ever enters the document as text nodes.

/** @typedef {(item: import("./model.js").Item) => void} Pick */

const FIRST_ROWS = 12;

/** @param {string} tag @param {string} className @param {(string | Node)[]} children */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** @param {import("./model.js").Item} item @param {Pick} pick @returns {Node[]} */
export function describe(item, pick) {
  const files = item.subtree().flatMap((below) => below.file ?? []);
  const facts = [item.path, item.file?.class ?? `${files.length} ${files.length === 1 ? "file" : "files"}`];
  facts.push(item.file?.gap ? `not analysed: ${item.file.gap}` : "", item.file?.owners?.join(" ") ?? "");
  const tieRow = (/** @type {import("./model.js").Tie} */ tie) => row(tie.item, tie.sure ? "" : "likely", pick);
  const unresolved = files.flatMap((file) =>
    (file.unresolved ?? []).map(({ spec, line }) => `${spec} (${item.file ? "line " : `${file.path}:`}${line})`),
  );
  const external = files.flatMap((file) => file.external ?? []);
  const ties = [
    ...list("Dependencies", "uses", item.ties("uses"), tieRow, "Not found in this snapshot"),
    ...list("Consumers", "consumer", item.ties("usedBy"), tieRow, "Not found in this snapshot"),
  ];
  return [
    element("h1", "", item.name),
    element("p", "quiet", facts.filter(Boolean).join(" · ")),
    element("p", "role", item.role),
    ...(item.path === "" ? [] : ties),
    ...list("Most used files", "", mostUsed(item), (used) => row(used, `${used.usedBy.length}`, pick)),
    ...list("Symbols", "", item.file?.symbols ?? [], plainRow),
    ...list("External packages", "", [...new Set(external)].sort(), plainRow),
    ...list("Unresolved", "", unresolved, plainRow),
  ];
}

/** @param {import("./model.js").Hit[]} hits @param {Pick} pick */
export function results(hits, pick) {
  return list("Matches", "", hits, (hit) => row(hit.item, hit.note, pick), "Not found in this snapshot", 40);
}

/** @param {string[]} conflicts */
export function conflictList(conflicts) {
  return list("Conflicts", "", conflicts, plainRow);
}

/** @param {import("./model.js").Item} directory */
function mostUsed(directory) {
  const used = directory.subtree().filter((item) => item !== directory && item.file && item.usedBy.length > 0);
  return used.sort((a, b) => b.usedBy.length - a.usedBy.length);
}

/**
 * A titled list that shows its first rows, and the rest when asked.
 * @template T
 * @param {string} title @param {string} className @param {T[]} entries @param {(entry: T) => Node} toRow
 * @returns {Node[]}
 */
function list(title, className, entries, toRow, ifEmpty = "", first = FIRST_ROWS) {
  if (entries.length === 0) return ifEmpty ? [element("h2", className, title), element("p", "quiet", ifEmpty)] : [];
  const rows = element("div", "", ...entries.slice(0, first).map(toRow));
  rows.dataset.list = title;
  if (entries.length > first) {
    const more = element("button", "more", `Show ${entries.length - first} more`);
    more.addEventListener("click", () => {
      more.remove();
      entries.slice(first).forEach((entry) => rows.append(toRow(entry)));
    });
    rows.append(more);
  }
  return [element("h2", className, `${title} (${entries.length})`), rows];
}

/** @param {import("./model.js").Item} item @param {string} note @param {Pick} pick */
function row(item, note, pick) {
  const label = item.file ? item.path : `${item.path || "."}/`;
  const button = element("button", `row ${item.tint()}`, label, element("small", "", note));
  button.addEventListener("click", () => pick(item));
  return button;
}

/** @param {string} text */
function plainRow(text) {
  return element("div", "row", text);
}
