// Draws the pictures that workloads supply as data; docs/workloads.md defines them.

import * as Plot from "@observablehq/plot";
import { cluster, extent, pointRadial, range, stratify } from "d3";
import { svg } from "../ui/dom.js";
import { HALO, legend, plot, stack } from "./layout.js";
import { FONT_SIZE, shorten, widest } from "./text.js";

/**
 * @typedef {object} GridPicture
 * @property {"grid"} kind
 * @property {string} [caption]
 * @property {number} width
 * @property {number} height
 * @property {string} cells
 * @property {{x: number, y: number, moves: string}} [path]
 *
 * @typedef {object} TreePicture
 * @property {"tree"} kind
 * @property {string} [caption]
 * @property {number[]} parents
 * @property {string[]} [labels]
 * @property {number[]} [weights]
 * @property {string} [weight_label]
 *
 * @typedef {GridPicture | TreePicture} Picture
 * @typedef {Pick<import("../ui/figure.js").Figure, "data" | "draw" | "notes">} Drawing
 */

const LARGEST = 640;
const MOST_NAMES = 200;
const WIDEST_NAME = 120;

/** @type {Record<string, string>} */
const MOVES = { N: "v-1", E: "h1", S: "v1", W: "h-1" };

/**
 * @param {GridPicture} picture
 * @returns {Drawing}
 */
function gridDrawing({ width, height, cells, path }) {
  const bits = [...cells].map((digit) => parseInt(digit, 16).toString(2).padStart(4, "0")).join("");
  const rows = range(height).map((y) => bits.slice(y * width, (y + 1) * width));
  const walls = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y + 0.5}h${run[0].length}`),
  );
  const walk =
    path &&
    `M${path.x + 0.5} ${path.y + 0.5}${path.moves.replace(/./g, (move) => MOVES[move] ?? "")}`;

  /** @param {number} room */
  function draw(room) {
    // Whole pixels to a cell where they fit, or the walls shimmer.
    const fitting = Math.min(room / width, Math.max(2, LARGEST / Math.max(width, height)));
    const scale = Math.floor(fitting) || fitting;
    return svg(
      "svg",
      {
        width: width * scale,
        height: height * scale,
        viewBox: `0 0 ${width} ${height}`,
        fill: "none",
      },
      svg("path", { d: walls.join(""), stroke: "var(--faint)", opacity: 0.55 }),
      walk &&
        svg("path", {
          d: walk,
          stroke: "var(--link)",
          "stroke-width": Math.max(0.5, 2.5 / scale),
          "stroke-linejoin": "round",
        }),
    );
  }
  const data = rows.map((row, y) => ({
    row: y,
    cells: row.replaceAll("1", "#").replaceAll("0", "."),
  }));
  return { data, draw };
}

/**
 * The names that have room beside their nodes, taken from the root outward.
 * @param {{x: number, y: number, r: number, label?: string}[]} nodes with x and y from -1 to 1
 * @param {number} radius of the picture, in pixels
 */
function fitNames(nodes, radius) {
  const taken = nodes.map(({ x, y, r }) => ({
    left: x * radius - r,
    right: x * radius + r,
    y: y * radius,
    half: r,
  }));
  return nodes.slice(0, MOST_NAMES).flatMap(({ x, y, r, label }) => {
    const text = shorten(label ?? "", WIDEST_NAME);
    const width = widest([text]);
    const box = [x * radius + r + 3, x * radius - r - 3 - width]
      .map((left) => ({ left, right: left + width, y: y * radius, half: FONT_SIZE / 2 }))
      .filter(({ left, right }) => left >= -radius && right <= radius)
      .find((own) =>
        taken.every(
          (other) =>
            own.right <= other.left ||
            other.right <= own.left ||
            Math.abs(own.y - other.y) >= own.half + other.half,
        ),
      );
    if (!text || !box) return [];
    taken.push(box);
    return { x: box.left / radius, y, text };
  });
}

/**
 * @param {TreePicture} picture
 * @returns {Drawing}
 */
function treeDrawing({ parents, labels, weights, weight_label: unit = "weight" }) {
  const data = parents.map((parent, node) => ({
    node,
    parent,
    label: labels?.[node],
    weight: weights?.[node],
  }));
  const root = stratify()
    .id((_, node) => String(node))
    .parentId((_, node) => (parents[node] < 0 ? null : String(parents[node])))(data);
  const levels = root.height || 1;
  /** @param {{x: number, depth: number}} node */
  const position = ({ x, depth }) => pointRadial(x, depth / levels);
  const nodes = cluster()
    .size([2 * Math.PI, 1])
    .separation(() => 1)(root)
    .descendants()
    .map((node) => {
      const [x, y] = position(node);
      const [x2, y2] = position(node.parent ?? node);
      const { label, weight } = data[Number(node.id)];
      const title = [label, weights && `${weight} ${unit}`].filter(Boolean).join(": ");
      return {
        x,
        y,
        x2,
        y2,
        weight: weight ?? 1,
        label,
        title,
        r: 1.5 + 4 * (1 - node.depth / levels),
      };
    });
  const [least = 0, most = 1] = extent(weights ?? []);
  const shades = [0.3, 1];

  /** @param {number} room */
  function draw(room) {
    const size = Math.min(room, LARGEST);
    const tree = plot({
      width: size,
      height: size,
      margin: 6,
      axis: null,
      x: { domain: [-1, 1] },
      y: { domain: [-1, 1] },
      r: { type: "identity" },
      opacity: { domain: [least, most], range: shades },
      marks: [
        Plot.link(nodes, {
          x1: "x",
          y1: "y",
          x2: "x2",
          y2: "y2",
          stroke: "var(--faint)",
          strokeWidth: 0.6,
        }),
        Plot.dot(nodes, {
          x: "x",
          y: "y",
          r: "r",
          fill: "var(--link)",
          fillOpacity: "weight",
          title: "title",
        }),
        Plot.text(fitNames(nodes, size / 2 - 6), {
          x: "x",
          y: "y",
          text: "text",
          textAnchor: "start",
          fill: "currentColor",
          ...HALO,
        }),
      ],
    });
    const key = [least, most].map((weight, end) => ({
      label: `${weight} ${unit}`,
      colour: "var(--link)",
      opacity: shades[end],
    }));
    return weights ? stack(size, [legend(size, key), tree]) : tree;
  }
  const notes = labels ? ["Nodes are named where there is room. The CSV file names them all."] : [];
  return { data, draw, notes };
}

/** @param {Picture} picture */
export const pictureDrawing = (picture) =>
  picture.kind === "grid" ? gridDrawing(picture) : treeDrawing(picture);
