/** Tells of each kind of change once, and then not until the next report. So an idle Deskhand sleeps. */
class Changes {
  /** @param {(news: News) => void} tell */
  constructor(tell) {
    this.tell = tell;
    /** @type {Change[]} */
    this.awaited = [];
  }

  reported() {
    this.awaited = ["title", "place", "any"];
  }

  /** @param {Change} what */
  note(what) {
    if (this.awaited.includes(what)) {
      this.awaited = this.awaited.filter((it) => it !== what);
      this.tell({ is: "changed", what });
    }
  }
}

/**
 * Qt's and Mutter's own rectangles have more in them, and Qt's have fractions.
 * @param {Rect} rect
 * @returns {Rect}
 */
function plainRect(rect) {
  const [x, y] = [Math.round(rect.x), Math.round(rect.y)];
  const length = (/** @type {number} */ end) => Math.max(0, Math.round(end));
  return { x, y, width: length(rect.x + rect.width - x), height: length(rect.y + rect.height - y) };
}
