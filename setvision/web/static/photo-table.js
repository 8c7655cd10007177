// One photo's cards. The page holds them and the server does all the ruling, so requests must keep their order.

import { request } from "./api.js";
import { editCard } from "./editor.js";
import { centre, distance } from "./overlay.js";
import { inTerms } from "./terms.js";

const UPLOAD_SECONDS = 150;
const MOST_MB = 64;
const ANY_CARD = { number: 1, colour: "red", filling: "empty", shape: "oval" };

// The part of a table that the server needs back.
export const sent = ({ width, height, cards, faceDown, unread, pictureWarnings, ink }) =>
  ({ width, height, cards, faceDown, unread, pictureWarnings, ink });

// `onChange(fresh)` follows every change of `table` or of `reading`. `fresh` says that it is a new photo.
// `report` wraps what an editor's Save starts, to show its failure. `terms` stand whatever the page's are.
export class PhotoTable {
  constructor(onChange, report, terms = {}) {
    Object.assign(this, { onChange, report, terms, table: null, reading: null, corrections: Promise.resolve() });
  }

  // The last file given wins, however slow an earlier one is. One that cannot be read leaves the table as it was.
  // `file` may be a promise, and keeps its place in the order while it is awaited.
  async open(file) {
    this.reading?.abort();
    const reading = (this.reading = new AbortController());
    this.onChange(false);
    let fresh = false;
    try {
      const content = await file;
      if (content.size > MOST_MB << 20) throw new Error(`That file is over the limit of ${MOST_MB} MB. Choose a smaller photo.`);
      const asked = inTerms("/page/photo", this.terms);
      const table = !reading.signal.aborted && (await request(asked, content, UPLOAD_SECONDS, reading.signal));
      if (reading.signal.aborted) return;
      [this.table, this.corrections, fresh] = [table, Promise.resolve(), true];
      if (asked !== inTerms("/page/photo", this.terms)) this.report(() => this.correct({}))();
    } catch (error) {
      if (!reading.signal.aborted) throw error;
    } finally {
      if (!reading.signal.aborted) {
        this.reading = null;
        this.onChange(fresh);
      }
    }
  }

  // Each correction is made to the result of the one before. `settles` is an unread place that it accounts for.
  // One that drops a card or a place leaves `table.before`, and `undoes` goes back to that.
  correct({ settles, undoes, ...change }, table = this.table) {
    if (table !== this.table) return undefined; // Its editor was open while another photo came.
    const done = this.corrections.then(async () => {
      const { cards, unread: places, crops } = (undoes && table.before) || table;
      const unread = places.filter((corners) => String(corners) !== String(settles));
      Object.assign(table, await request(inTerms("/page/correct", this.terms), { table: { ...sent(table), cards, unread }, ...change }));
      table.before = change.card === null ? { cards, unread: places, crops } : null;
      table.crops = change.card === null ? { ...crops, [change.id]: undefined } : crops;
      if (table === this.table) this.onChange(false);
    });
    this.corrections = done.catch(() => {});
    return done;
  }

  edit(card) {
    const { table } = this;
    const onDone = this.report((features) => this.correct({ id: card.id, card: features }, table));
    editCard(card, { crop: table.crops[card.id], canDrop: true, red: table.red, onDone });
  }

  addAtUnread(corners) {
    const { table } = this;
    editCard(ANY_CARD, { canDrop: true, red: table.red, onDone: this.report((card) => this.correct({ card, corners, settles: corners }, table)) });
  }

  // At these fractions of the picture, with the outline of the nearest card.
  addAt([across, down]) {
    const { table } = this;
    const at = [across * table.width, down * table.height];
    const half = Math.max(table.width, table.height) / 22;
    const outlines = table.cards.map((card) => card.corners).sort((a, b) => distance(centre(a), at) - distance(centre(b), at));
    const model = outlines[0] ?? [[0, 0], [2 * half, 0], [2 * half, 3 * half], [0, 3 * half]];
    const corners = model.map((corner) => corner.map((value, axis) => value - centre(model)[axis] + at[axis]));
    const settles = table.unread.find((place) => distance(centre(place), at) < distance(place[0], place[2]) / 2);
    editCard(ANY_CARD, { red: table.red, onDone: this.report((card) => this.correct({ card, corners: settles ?? corners, settles }, table)) });
  }
}
