// A result or a ruling, drawn as a picture for the family chat.

const [WIDTH, MARGIN] = [1080, 80];
const [FELT, CHALK, SOFT, GOLD] = ["#1f5a45", "#f8f3e6", "#d3e4d6", "#f4ce73"];
const SERIF = 'ui-serif, "Iowan Old Style", Georgia, "Noto Serif", serif';
const SANS = '-apple-system, "Segoe UI", Roboto, system-ui, sans-serif';

/**
 * `Shared` in referee/rules/messages/share_text.py.
 * @typedef {{ name: string, detail: string, figure: string, won: boolean }} Row
 * @typedef {{ headline: string, rows: Row[], lines: string[], text: string }} Shared
 */

/**
 * It is a file at once, since a phone opens its share sheet only inside the tap.
 * @param {Shared} shared
 */
export function pictureOf(shared) {
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  canvas.height = draw(pen, shared); // The first drawing only finds the height.
  pen.fillStyle = FELT;
  pen.fillRect(0, 0, WIDTH, canvas.height);
  draw(pen, shared);
  const bytes = Uint8Array.from(atob(canvas.toDataURL().split(",")[1]), (letter) => letter.charCodeAt(0));
  return new File([bytes], "tonk.png", { type: "image/png" });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Shared} shared
 */
function draw(pen, { headline, rows, lines }) {
  const inner = WIDTH - 2 * MARGIN;
  let y = MARGIN;

  /** @type {(font: string, colour: string, align?: CanvasTextAlign) => void} */
  const use = (font, fillStyle, textAlign = "left") =>
    void Object.assign(pen, { font, fillStyle, textAlign });
  /** @type {(text: string, leading: number) => void} */
  const paragraph = (text, leading) => {
    for (const line of wrapped(pen, text, inner)) {
      y += leading;
      pen.fillText(line, MARGIN, y, inner);
    }
  };

  use(`600 34px ${SANS}`, SOFT);
  paragraph(`Tonk · ${new Date().toLocaleDateString("en", { dateStyle: "long" })}`, 34);
  use(`700 80px ${SERIF}`, GOLD);
  y += 14;
  paragraph(headline, 92);
  y += 44;
  for (const { name, detail, figure, won } of rows) {
    pen.fillStyle = "#ffffff30";
    pen.fillRect(MARGIN, y, inner, 2);
    y += 72;
    use(`700 56px ${SANS}`, won ? GOLD : CHALK, "right");
    pen.fillText(figure, WIDTH - MARGIN, y);
    pen.textAlign = "left";
    pen.fillText(name, MARGIN, y, inner - pen.measureText(figure).width - 40);
    use(`36px ${SANS}`, SOFT);
    if (detail) paragraph(detail, 48);
    y += 30;
  }
  use(`42px ${SANS}`, CHALK);
  for (const line of lines) paragraph(line, 60);
  return y + MARGIN;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} width
 */
function wrapped(pen, text, width) {
  const [first, ...words] = text.split(" ");
  const lines = [first];
  for (const word of words) {
    const longer = `${lines.at(-1)} ${word}`;
    if (pen.measureText(longer).width > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines;
}
