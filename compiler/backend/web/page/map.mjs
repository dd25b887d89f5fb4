// Draws the objects that have a position, straight from their columns. As in a grid, y grows downward.
import { card, colourVariable, element } from "./dom.mjs";
import { constantOf } from "./layers.mjs";
import { membersOf, positionOf, varietyField } from "./types.mjs";
import { asTitle, distinctLabel, inWords } from "./words.mjs";
/** @import { Schema } from "../../wasm/types.js" */
/** @import { Scalar } from "./types.mjs" */
/** @import { Panel } from "./dom.mjs" */
/** @import { Mark } from "./board.mjs" */
/** @import { Board } from "./layers.mjs" */
/** @import { Sight } from "./sight.mjs" */
/** @import { Session } from "./session.mjs" */

/** More objects than this are drawn as single pixels. */
const MOST_SHAPES = 3000;
/** A coordinate whose range is no longer than this has the whole of it in view. */
const MOST_SQUARES = 1024;
const SMALLEST_LABELLED = 5;
/** A shape for each type: its glyph in the legend, and its corners (0 for a disc). @type {[string, number][]} */
const SHAPES = [
  ["●", 0],
  ["▲", 3],
  ["◆", 4],
  ["⬟", 5],
  ["⬢", 6],
];

/** @typedef {{ low: number, high: number }} Extent */
/**
 * The first enum picks the colour, and the second the label. `size` is 1 for the first type, and less for the others.
 * @typedef {{ table: string, position: Scalar[], variety?: Scalar, shape: number, colours: string[], size: number,
 *   role?: Scalar, labels: string[], health?: Scalar, fullHealth: Map<string, number> }} Layer
 */
/** @typedef {ArrayLike<number>} Numbers */
/** @typedef {Layer & { xs: Numbers, ys: Numbers, varieties?: Numbers, roles?: Numbers, healths?: Numbers }} Points */
/**
 * A board under the map, whose squares are `cell` wide.
 * @typedef {{ board: Board, cell: number, marks: () => Mark[][] }} Ground
 */

/** @param {Extent} extent @param {Scalar} scalar @param {ArrayLike<number>} values */
function widen(extent, { type }, values) {
  const margin = type.kind === "int" ? 0.5 : 0;
  const isSmallRange = type.kind === "int" && Number(type.high) - Number(type.low) < MOST_SQUARES;
  const seen = isSmallRange ? [Number(type.low), Number(type.high)] : values;
  let { low, high } = extent;
  for (let index = 0; index < seen.length; index++) {
    if (!Number.isFinite(seen[index])) continue;
    low = Math.min(low, seen[index] - margin);
    high = Math.max(high, seen[index] + margin);
  }
  // It grows by more than it must, so that an object on its way out does not drag the view along.
  const spare = isSmallRange || extent.low > extent.high ? 0 : Math.ceil((high - low) / 4);
  if (low < extent.low) extent.low = low - spare;
  if (high > extent.high) extent.high = high + spare;
}

/** From the world to the canvas, at one scale for both axes. */
class View {
  /** @param {HTMLCanvasElement} canvas @param {Extent} across @param {Extent} down */
  constructor(canvas, across, down) {
    const padding = canvas.width / 40;
    const spans = [across, down].map(({ low, high }) => (high > low ? high - low : 1));
    this.scale = Math.min((canvas.width - 2 * padding) / spans[0], (canvas.height - 2 * padding) / spans[1]);
    this.left = canvas.width / 2 - ((across.low + across.high) / 2) * this.scale;
    this.top = canvas.height / 2 - ((down.low + down.high) / 2) * this.scale;
  }
}

/** @param {CanvasRenderingContext2D} context @param {View} view @param {Extent} across @param {Extent} down */
function drawSquares(context, { left, top, scale }, across, down) {
  for (let x = across.low; x < across.high; x++) {
    for (let y = down.low; y < down.high; y++) {
      context.fillRect(left + x * scale + 1, top + y * scale + 1, scale - 2, scale - 2);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} context @param {View} view
 * @param {Points} points @param {string[]} colours @param {number} radius
 */
function drawShapes(context, { left, top, scale }, points, colours, radius) {
  const { xs, ys, varieties, shape, position, roles, labels, healths, fullHealth } = points;
  context.font = `600 ${radius * 1.3}px system-ui`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  const corners = SHAPES[shape][1];
  /** @type {Map<string, number>} */
  const crowds = new Map();
  for (let index = 0; index < xs.length; index++) {
    // Objects on one square fan out around its middle.
    const square = `${xs[index]} ${ys[index]}`;
    const before = position[0].type.kind === "int" ? (crowds.get(square) ?? 0) : 0;
    crowds.set(square, before + 1);
    const x = left + xs[index] * scale + Math.sign(before) * radius * Math.cos(before * 2.4);
    const y = top + ys[index] * scale + Math.sign(before) * radius * Math.sin(before * 2.4);
    context.beginPath();
    if (corners === 0) context.arc(x, y, radius, 0, 2 * Math.PI);
    for (let corner = 0; corner < corners; corner++) {
      const angle = (2 * Math.PI * corner) / corners;
      const reach = radius * (corners === 3 ? 1.1 : 1.7);
      context.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
    }
    context.closePath();
    context.fillStyle = colours[varieties?.[index] ?? 0];
    context.fill();
    context.stroke();
    if (healths) {
      const sort = `${varieties?.[index]} ${roles?.[index]}`;
      const full = Math.max(fullHealth.get(sort) ?? 1, healths[index]);
      fullHealth.set(sort, full);
      context.fillRect(x - radius, y - 1.6 * radius, (2 * radius * Math.max(healths[index], 0)) / full, radius / 3);
    }
    context.fillStyle = context.strokeStyle;
    if (roles && radius >= SMALLEST_LABELLED) context.fillText(labels[roles[index]] ?? "", x, y);
  }
}

/**
 * @param {CanvasRenderingContext2D} context @param {ImageData} image @param {View} view
 * @param {Points} points @param {string[]} colours
 */
function drawPixels(context, image, { left, top, scale }, { xs, ys, varieties }, colours) {
  const inks = colours.map((colour) => {
    context.fillStyle = colour; // It reads back as #rrggbb.
    const rgb = parseInt(context.fillStyle.slice(1), 16);
    return new Uint32Array(Uint8Array.of(rgb >> 16, rgb >> 8, rgb, 255).buffer)[0];
  });
  const pixels = new Uint32Array(image.data.buffer);
  for (let index = 0; index < xs.length; index++) {
    const pixel = Math.floor(top + ys[index] * scale) * image.width + Math.floor(left + xs[index] * scale);
    pixels[pixel] = inks[varieties?.[index] ?? 0];
  }
}

/** @param {Schema} schema */
function makeLayers(schema) {
  let used = 0;
  /** @type {Layer[]} */
  const layers = [];
  const legend = element("p", { className: "row legend" });
  for (const table of schema.objectTypes) {
    const position = positionOf(schema, table);
    if (!position) continue;
    const field = varietyField(table);
    const variety = field && { field: field.name, element: 0, type: field.type };
    const shape = layers.length % SHAPES.length;
    const colours = ((field && membersOf(schema, field.type)) ?? [""]).map((member) => {
      const colour = colourVariable(member, used++);
      const glyph = element("span", {}, SHAPES[shape][0]);
      glyph.style.color = `var(${colour})`;
      legend.append(element("span", {}, glyph, ` ${asTitle(table.name)} ${member && inWords(member)}`));
      return colour;
    });
    const [role, health] = [
      table.fields.find((each) => each !== field && each.type.kind === "enum"),
      table.fields.find(
        ({ name, type }) => /^(health|hp|life|energy)$/.test(name) && ["int", "fixed", "float"].includes(type.kind),
      ),
    ].map((found) => found && { field: found.name, element: 0, type: found.type });
    const members = (role && membersOf(schema, role.type)) ?? [];
    const labels = members.map((member) => distinctLabel(member, members).toUpperCase());
    legend.append(
      ...members.map((member, at) => element("span", {}, element("b", {}, labels[at]), ` ${inWords(member)}`)),
    );
    // The first type is usually the one that matters most. The others are smaller, and so are drawn over it.
    const size = layers.length === 0 ? 1 : 0.55;
    layers.push({
      table: table.name,
      position,
      variety,
      shape,
      colours,
      size,
      role,
      labels,
      health,
      fullHealth: new Map(),
    });
  }
  return { layers, legend };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view @param {Ground} ground @param {CSSStyleDeclaration} theme
 */
function drawGround(context, { left, top, scale }, { board, cell, marks }, theme) {
  const side = cell * scale;
  marks().forEach((square, at) => {
    context.fillStyle = theme.getPropertyValue(square.at(-1)?.colour ?? "--card");
    context.fillRect(
      left + (at % board.columns) * side,
      top + Math.floor(at / board.columns) * side,
      side + 0.5,
      side + 0.5,
    );
  });
}

/** @param {Session} session @param {() => Sight} look @param {Ground} [ground] @returns {Panel} */
export function mapPanel(session, look, ground) {
  const { layers, legend } = makeLayers(session.schema);
  const canvas = element("canvas", { role: "img", ariaLabel: "Where the objects are" });
  const node = card("Map", canvas, legend);
  node.hidden = layers.length === 0;
  // The view only ever grows during a game, so that it does not shake.
  let game = -1;
  const field = constantOf(session.schema, "FIELD");
  const size = ground
    ? [ground.board.columns * ground.cell, ground.board.rows * ground.cell]
    : Array.isArray(field) && field;
  /** @type {Extent[]} */
  let extents = [];

  function refresh() {
    const context = canvas.getContext("2d");
    if (!context || canvas.clientWidth === 0) return;
    if (game !== session.games)
      extents = [0, 1].map((axis) =>
        size ? { low: 0, high: Number(size[axis]) } : { low: Infinity, high: -Infinity },
      );
    game = session.games;
    const [across, down] = extents;
    const sight = look();
    const count = layers.reduce((sum, { table }) => sum + sight.count(table), 0);
    const sets = layers.map((layer) => {
      const [xs, ys] = layer.position.map((scalar) => sight.numbers(layer.table, scalar));
      widen(across, layer.position[0], xs);
      widen(down, layer.position[1], ys);
      const [varieties, roles, healths] = [
        layer.variety,
        ...(count > MOST_SHAPES ? [] : [layer.role, layer.health]),
      ].map((scalar) => scalar && sight.numbers(layer.table, scalar));
      return { ...layer, xs, ys, varieties, roles, healths };
    });
    const density = count > MOST_SHAPES ? 1 : devicePixelRatio;
    canvas.width = canvas.clientWidth * density;
    canvas.height = canvas.clientHeight * density;
    const view = new View(canvas, across, down);
    const theme = getComputedStyle(canvas);
    const resolve = (/** @type {string[]} */ variables) => variables.map((name) => theme.getPropertyValue(name));
    if (count > MOST_SHAPES) {
      const image = context.createImageData(canvas.width, canvas.height);
      for (const points of sets) drawPixels(context, image, view, points, resolve(points.colours));
      context.putImageData(image, 0, 0);
      return;
    }
    const hasSquares = view.scale >= 12 && layers.every(({ position }) => position[0].type.kind === "int");
    context.fillStyle = context.strokeStyle = theme.getPropertyValue("--card");
    if (hasSquares) drawSquares(context, view, across, down);
    if (ground) drawGround(context, view, ground, theme);
    const radius = hasSquares
      ? view.scale / 3.2
      : Math.max(2, Math.min(canvas.width / 60, (100 * density) / Math.sqrt(count)));
    for (const points of sets) drawShapes(context, view, points, resolve(points.colours), radius * points.size);
  }
  return { node, refresh };
}
