// Draws a result as a picture for the family chat. It has the dark theme's colors, whatever the phone uses.

import { el } from "../core/dom.js";

const WIDTH = 1080;
const MARGIN = 60;
const PADDING = 40;
const ROW_HEIGHT = 136;
const AVATAR_RADIUS = 46;
const COLORS = {
  page: "#0d3125",
  glow: "#17573f",
  panel: "rgb(255 255 255 / 9%)",
  text: "#f8f3e6",
  muted: "#cfdbd1",
  gold: "#ffd76e",
  ink: "#1b1b17",
};
/** A figure's color, by its sign. @type {Record<string, string>} */
const SIGN_COLORS = { "+": "#9ce8b4", "−": "#ffc9bc" };

/** @typedef {import("../core/dom.js").Badge} Badge */
/** @typedef {{ name: string, detail: string, figure: string, won: boolean }} Row */
/**
 * `SharedResult` in referee/rules/messages/share_text.py, with what macros/share.html adds.
 * @typedef {{ headline: string, rows: Row[], lines: string[], text: string, badges: Badge[], at: string | null }} Shared
 */

/**
 * @param {Shared} shared
 * @returns {Promise<File>}
 */
export async function drawPicture(shared) {
  await document.fonts.load(font(700, 40)).catch(() => {}); // The system's font will do.
  const canvas = el("canvas", { width: WIDTH });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  canvas.height = drawContent(context, shared); // The first pass only measures.
  const glow = context.createRadialGradient(WIDTH / 2, 0, 0, WIDTH / 2, 0, WIDTH * 0.9);
  glow.addColorStop(0, COLORS.glow);
  glow.addColorStop(1, COLORS.page);
  context.fillStyle = glow;
  context.fillRect(0, 0, WIDTH, canvas.height);
  drawContent(context, shared);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  return new File([blob], "tonk.png", { type: "image/png" });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shared} shared
 * @returns {number} The picture's height.
 */
function drawContent(context, { headline, rows, lines, badges, at }) {
  const date = new Date(at ?? Date.now()).toLocaleDateString(undefined, { dateStyle: "long" });
  let y = drawParagraph(context, `Tonk · ${date}`, MARGIN, 500, 40, COLORS.muted);
  y = drawParagraph(context, headline, y + 12, 800, 100, COLORS.gold) + 32;
  if (rows.length) {
    const height = rows.length * ROW_HEIGHT + 32;
    drawPanel(context, MARGIN, y, height);
    for (const [index, row] of rows.entries()) {
      const badge = badges.find(({ name }) => name === row.name);
      drawRow(context, row, badge, y + 16 + index * ROW_HEIGHT);
    }
    y += height + 32;
  }
  for (const line of lines) y = drawParagraph(context, line, y, 500, 48, COLORS.text) + 12;
  return y + MARGIN - 16;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Row} row
 * @param {Badge | undefined} badge
 * @param {number} top
 */
function drawRow(context, { name, detail, figure, won }, badge, top) {
  const [left, right, middle] = [MARGIN + PADDING, WIDTH - MARGIN - PADDING, top + ROW_HEIGHT / 2];
  if (won) drawPanel(context, MARGIN + 16, top, ROW_HEIGHT);
  if (badge) {
    context.fillStyle = playerColor(badge);
    context.beginPath();
    context.arc(left + AVATAR_RADIUS, middle, AVATAR_RADIUS, 0, 2 * Math.PI);
    context.fill();
    setText(context, 700, 48, COLORS.ink, "center");
    context.fillText(badge.initial, left + AVATAR_RADIUS, middle + 3);
  }
  const isWinnerDown = won && figure[0] === "−"; // First to the target, but behind on money.
  setText(context, 700, 68, (!isWinnerDown && SIGN_COLORS[figure[0]]) || COLORS.text, "right");
  context.fillText(figure, right, middle + 4);
  const x = left + 2 * AVATAR_RADIUS + 28;
  const room = right - context.measureText(figure).width - 28 - x;
  setText(context, 600, 56, COLORS.text, "left");
  context.fillText(name, x, middle + (detail ? -20 : 3), room);
  setText(context, 400, 40, COLORS.muted, "left");
  context.fillText(detail, x, middle + 34, room);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} inset From each side of the picture.
 * @param {number} top
 * @param {number} height
 */
function drawPanel(context, inset, top, height) {
  context.fillStyle = COLORS.panel;
  context.beginPath();
  context.roundRect(inset, top, WIDTH - 2 * inset, height, 48 - (inset - MARGIN));
  context.fill();
}

/**
 * Draws centered text, wrapped between words.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} top
 * @param {number} weight
 * @param {number} size
 * @param {string} color
 * @returns {number} Where it ends.
 */
function drawParagraph(context, text, top, weight, size, color) {
  const [width, leading] = [WIDTH - 2 * MARGIN, Math.round(size * 1.2)];
  setText(context, weight, size, color, "center");
  const [first, ...words] = text.split(" ");
  const lines = [first];
  for (const word of words) {
    const longer = `${lines.at(-1)} ${word}`;
    if (context.measureText(longer).width > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  for (const [index, line] of lines.entries())
    context.fillText(line, WIDTH / 2, top + (index + 0.5) * leading, width);
  return top + lines.length * leading;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} weight
 * @param {number} size
 * @param {string} fillStyle
 * @param {CanvasTextAlign} textAlign
 */
function setText(context, weight, size, fillStyle, textAlign) {
  Object.assign(context, { font: font(weight, size), fillStyle, textAlign, textBaseline: "middle" });
}

/**
 * @param {number} weight
 * @param {number} size
 */
const font = (weight, size) => `${weight} ${size}px Outfit, system-ui, sans-serif`;

/**
 * Reads a player's color from app.css.
 * @param {Badge} badge
 */
function playerColor({ color }) {
  const probe = document.body.appendChild(el("span", { "data-color": color, hidden: "" }));
  const value = getComputedStyle(probe).getPropertyValue("--player");
  probe.remove();
  return value;
}
