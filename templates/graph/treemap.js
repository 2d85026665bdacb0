// Lays a directory out as nested tiles. Nothing here touches the document.

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{item: import("./model.js").Item, box: Box, level: number, open: boolean}} Tile
 */

const MAX_LEVEL = 2;
const TITLE_HEIGHT = 20;
const INSET = 3;
const MIN_OPEN = { width: 90, height: 64 };
const MIN_SIDE = 2;

/**
 * The tiles inside `directory`, each before those that lie on it.
 * @param {import("./model.js").Item} directory @param {Box} box @returns {Tile[]}
 */
export function layOut(directory, box, level = 0) {
  const boxes = squarify(directory.children.map((child) => child.weight), box);
  return directory.children.flatMap((item, at) => {
    const { x, y, width, height } = boxes[at];
    if (Math.min(width, height) < MIN_SIDE) return [];
    const open = !item.file && level < MAX_LEVEL && width >= MIN_OPEN.width && height >= MIN_OPEN.height;
    const inner = { x: x + INSET, y: y + TITLE_HEIGHT, width: width - 2 * INSET, height: height - TITLE_HEIGHT - INSET };
    return [{ item, box: boxes[at], level, open }, ...(open ? layOut(item, inner, level + 1) : [])];
  });
}

/**
 * Fills `box` with strips along its shorter side, ending each before its tiles get less square.
 * @param {number[]} weights The largest first. @param {Box} box @returns {Box[]}
 */
function squarify(weights, box) {
  const scale = (box.width * box.height) / weights.reduce((sum, weight) => sum + weight, 0);
  const areas = weights.map((weight) => weight * scale);
  const free = { ...box };
  const boxes = [];
  while (boxes.length < areas.length) {
    const upright = free.width >= free.height;
    const side = upright ? free.height : free.width;
    const strip = nextStrip(areas, boxes.length, side);
    const thickness = strip.reduce((sum, area) => sum + area, 0) / side || 0;
    let offset = 0;
    for (const length of strip.map((area) => area / thickness || 0)) {
      boxes.push(
        upright
          ? { x: free.x, y: free.y + offset, width: thickness, height: length }
          : { x: free.x + offset, y: free.y, width: length, height: thickness },
      );
      offset += length;
    }
    free[upright ? "x" : "y"] += thickness;
    free[upright ? "width" : "height"] -= thickness;
  }
  return boxes;
}

/** @param {number[]} areas @param {number} start @param {number} side */
function nextStrip(areas, start, side) {
  let [end, sum, best] = [start, 0, Infinity];
  for (; end < areas.length; end += 1) {
    const squared = ((sum + areas[end]) / side) ** 2;
    const worst = Math.max(areas[start] / squared, squared / areas[end]);
    if (worst > best) break;
    [sum, best] = [sum + areas[end], worst];
  }
  return areas.slice(start, end);
}
