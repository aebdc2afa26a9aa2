// Puts drawings in rows, in their order, so that the whole has the shape of the view.

export interface Size {
  width: number;
  height: number;
}

export interface Sheet extends Size {
  boxes: (Size & { x: number; y: number })[];
}

/** Each row width that is tried is this much more than the last. */
const WIDTH_STEP = 1.05;

/** Of the row widths tried, takes the narrowest of those that are largest when fitted into the view. */
export function pack(sizes: readonly Size[], view: Size): Sheet {
  const fitted = ({ width, height }: Size) => Math.min(view.width / width, view.height / height);
  const narrowest = Math.max(sizes.reduce((least, { width }) => Math.min(least, width), Infinity), 1);
  const total = sizes.reduce((sum, { width }) => sum + width, 0);
  let best = inRows(sizes, narrowest);
  for (let limit = narrowest * WIDTH_STEP; limit < total * WIDTH_STEP; limit *= WIDTH_STEP) {
    const sheet = inRows(sizes, limit);
    if (fitted(sheet) > fitted(best)) best = sheet;
  }
  return best;
}

function inRows(sizes: readonly Size[], limit: number): Sheet {
  const sheet: Sheet = { width: 0, height: 0, boxes: [] };
  let [x, y] = [0, 0];
  for (const { width, height } of sizes) {
    if (x > 0 && x + width > limit) [x, y] = [0, sheet.height];
    sheet.boxes.push({ x, y, width, height });
    x += width;
    sheet.width = Math.max(sheet.width, x);
    sheet.height = Math.max(sheet.height, y + height);
  }
  return sheet;
}
