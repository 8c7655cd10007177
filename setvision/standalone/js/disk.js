// Where records are kept: a folder of Python's that lives in IndexedDB.
// A file is a list of pieces. Once stored, a piece is a Blob on the device's disk, so old games take no memory.
// Whatever Python did between two saves is stored in one transaction, so a kill never leaves half a write.

/** @typedef {{ id: number, parent: number, name: string, mode: number, size: number, time: number }} Row */
/** @typedef {any} Entry A node of Emscripten's MEMFS. Ours also have `key`, and a file has `pieces` and `unsaved`. */

const PIECE_BYTES = 1 << 18;
const MOST_UNSAVED_BYTES = 48 << 20;
const RETRY_MS = 3000;
const NO_SPACE = 51; // ENOSPC
const STORES = ["entries", "pieces", "owner"];

/** @type {(request: IDBRequest) => Promise<any>} */
const answerTo = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** @type {(key: number, first?: number) => IDBKeyRange} */
const piecesOf = (key, first = 0) => IDBKeyRange.bound([key, first], [key, Infinity]);

/** @type {(piece: Blob | Uint8Array, start: number, end: number) => Uint8Array} */
const bytesOf = (piece, start, end) =>
  (piece instanceof Blob ? new Uint8Array(new FileReaderSync().readAsArrayBuffer(piece.slice(start, end))) : piece.subarray(start, end));

class Database {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.token = crypto.randomUUID();
    /** @type {IDBDatabase | null} */
    this.open = null;
    this.takesBlobs = true;
  }

  /** @param {IDBTransactionMode} mode */
  async begin(mode) {
    if (!this.open) {
      const opening = indexedDB.open(this.name, 1);
      opening.onupgradeneeded = () => STORES.forEach((store) => opening.result.createObjectStore(store));
      this.open = /** @type {IDBDatabase} */ (await answerTo(opening));
    }
    try {
      return this.open.transaction(STORES, mode);
    } catch (error) {
      this.open = null; // Safari drops the connection of a page that was put aside.
      throw error;
    }
  }

  /**
   * A tab that was frozen while another took over must not write when it wakes, so each write checks the owner.
   * @param {(entries: IDBObjectStore, pieces: IDBObjectStore, owner: IDBObjectStore) => void} change
   */
  async write(change, asOwner = true) {
    const transaction = await this.begin("readwrite");
    const [entries, pieces, owner] = STORES.map((store) => transaction.objectStore(store));
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error("The write was given up."));
    });
    const owning = owner.get("tab");
    owning.onsuccess = () => asOwner && owning.result !== this.token && transaction.abort();
    try {
      change(entries, pieces, owner);
    } catch (error) {
      ended.catch(() => {});
      transaction.abort();
      throw error;
    }
    await ended;
  }

  /** Safari's private windows refuse Blobs. */
  async own() {
    await this.write((_entries, _pieces, owner) => owner.put(this.token, "tab"), false);
    await this.write((_entries, _pieces, owner) => owner.put(new Blob(["?"]), "trial")).catch(() => (this.takesBlobs = false));
  }

  /** @returns {Promise<[Row[], [number, number][], (Blob | Uint8Array)[]]>} */
  async readAll() {
    const transaction = await this.begin("readonly");
    const [entries, pieces] = STORES.map((store) => transaction.objectStore(store));
    return Promise.all([answerTo(entries.getAll()), answerTo(pieces.getAllKeys()), answerTo(pieces.getAll())]);
  }
}

export class Disk {
  /**
   * @param {string} name Of the database.
   * @param {(trouble: "full" | "refused" | null) => void} tell Hears whenever that changes.
   */
  constructor(name, tell) {
    this.database = new Database(name);
    this.tell = tell;
    /** @type {"full" | "refused" | null} */
    this.trouble = null;
    /** @type {Set<Entry>} */
    this.changed = new Set();
    /** @type {Map<number, boolean>} The keys of what is gone, and whether another file took its place. */
    this.gone = new Map();
    this.lastKey = 0;
    this.isLoaded = false;
    /** @type {Promise<void>} */
    this.saving = Promise.resolve();
    this.isDue = false;
  }

  /**
   * @param {any} FS Emscripten's.
   * @param {string} path
   */
  async mount(FS, path) {
    this.FS = FS;
    const root = Object.assign(this.adopt(FS.mkdir(path)), { key: 0 });
    let owned = true;
    await this.database.own().catch(() => (owned = false));
    try {
      this.restore(root, ...await this.database.readAll());
    } catch {
      return this.report("refused"); // Nothing is ever written over games that could not be read.
    }
    this.changed.clear();
    this.isLoaded = true;
    this.mustOwn = !owned;
    if (!owned) this.report("full");
  }

  /**
   * @param {Entry} root
   * @param {Row[]} rows
   * @param {[number, number][]} places
   * @param {(Blob | Uint8Array)[]} pieces
   */
  restore(root, rows, places, pieces) {
    /** @type {Map<number, Row[]>} */
    const children = new Map();
    for (const row of rows) (children.get(row.parent) ?? children.set(row.parent, []).get(row.parent))?.push(row);
    const entries = new Map([[0, root]]);
    for (const [key, folder] of entries) {
      for (const { id, name, mode, size } of children.get(key) ?? []) {
        entries.set(id, Object.assign(folder.node_ops.mknod(folder, name, mode, 0), { key: id, usedBytes: size }));
      }
    }
    for (const { id, time } of rows) Object.assign(entries.get(id) ?? {}, { mtime: time, ctime: time });
    places.forEach(([key, index], at) => entries.has(key) && (entries.get(key).pieces[index] = pieces[at]));
    this.lastKey = rows.at(-1)?.id ?? 0;
  }

  /**
   * MEMFS keeps the tree of names. This hears of its changes, and keeps the contents.
   * @param {Entry} entry
   */
  adopt(entry) {
    const plain = entry.node_ops;
    entry.key = this.lastKey += 1;
    if (!this.FS.isDir(entry.mode)) return this.adoptFile(entry, plain);
    /** @type {(operation: string) => (folder: Entry, name: string) => void} */
    const removing = (operation) => (folder, name) => {
      const removed = folder.contents[name];
      plain[operation](folder, name);
      this.forget(removed, false);
    };
    entry.node_ops = {
      ...plain,
      mknod: (/** @type {any[]} */ ...given) => this.touch(this.adopt(plain.mknod(...given))),
      rename: (/** @type {Entry} */ moved, /** @type {Entry} */ folder, /** @type {string} */ name) => {
        const replaced = folder.contents[name];
        plain.rename(moved, folder, name);
        if (replaced && replaced !== moved) this.forget(replaced, true);
        this.touch(moved);
      },
      unlink: removing("unlink"),
      rmdir: removing("rmdir"),
    };
    return entry;
  }

  /**
   * @param {Entry} file
   * @param {any} plain
   */
  adoptFile(file, plain) {
    /** @type {(stream: unknown, heap: Int8Array, offset: number, length: number, position: number) => number} */
    const read = (_, heap, offset, length, position) => {
      const count = Math.max(0, Math.min(length, file.usedBytes - position));
      heap.fill(0, offset, offset + count);
      for (const [index, start, end, done] of spans(position, count)) {
        if (file.pieces[index]) heap.set(bytesOf(file.pieces[index], start, end), offset + done);
      }
      return count;
    };
    /** @type {typeof read} */
    const write = (_, heap, offset, length, position) => {
      if (this.trouble && this.unsavedBytes() > MOST_UNSAVED_BYTES) throw new this.FS.ErrnoError(NO_SPACE);
      for (const [index, start, end, done] of spans(position, length)) {
        this.openPiece(file, index).set(heap.subarray(offset + done, offset + done + end - start), start);
      }
      this.resize(file, Math.max(file.usedBytes, position + length));
      return length;
    };
    /** @type {(file: Entry, attributes: { size?: number }) => void} */
    const setattr = (_, { size, ...others }) => {
      plain.setattr(file, others);
      if (size === undefined) return void this.touch(file);
      file.pieces.length = Math.min(file.pieces.length, Math.ceil(size / PIECE_BYTES));
      if (size % PIECE_BYTES) this.openPiece(file, Math.floor(size / PIECE_BYTES)).fill(0, size % PIECE_BYTES);
      this.resize(file, size);
    };
    return Object.assign(file, {
      pieces: [], unsaved: new Set(), node_ops: { ...plain, setattr }, stream_ops: { llseek: file.stream_ops.llseek, read, write },
    });
  }

  /**
   * A piece in memory, to be changed.
   * @param {Entry} file
   * @param {number} index
   * @returns {Uint8Array}
   */
  openPiece(file, index) {
    const old = file.pieces[index];
    if (!(old instanceof Uint8Array && old.length === PIECE_BYTES)) {
      const piece = new Uint8Array(PIECE_BYTES);
      if (old) piece.set(bytesOf(old, 0, PIECE_BYTES));
      file.pieces[index] = piece;
    }
    file.unsaved.add(index);
    return file.pieces[index];
  }

  /** @type {(file: Entry, size: number) => void} */
  resize = (file, size) => void this.touch(Object.assign(file, { usedBytes: size, mtime: Date.now(), ctime: Date.now() }));

  unsavedBytes = () => [...this.changed].reduce((sum, entry) => sum + PIECE_BYTES * (entry.unsaved?.size ?? 0), 0);

  /** @param {Entry} entry */
  touch(entry) {
    if (!entry.isGone) this.changed.add(entry);
    this.saveSoon();
    return entry;
  }

  /** @type {(entry: Entry, isReplaced: boolean) => void} */
  forget = (entry, isReplaced) => {
    entry.isGone = true;
    this.changed.delete(entry);
    this.gone.set(entry.key, isReplaced);
    this.saveSoon();
  };

  /** `saving` then ends when all that has been written is stored, or could not be. */
  saveSoon() {
    if (this.isDue || !this.isLoaded) return;
    this.isDue = true;
    this.saving = this.saving.then(async () => {
      this.isDue = false;
      try {
        await this.save();
        this.report(null);
      } catch (error) {
        this.report(/** @type {Error} */ (error).name === "QuotaExceededError" ? "full" : "refused");
        await this.makeRoom().catch(() => {});
        clearTimeout(this.retry);
        this.retry = setTimeout(() => this.saveSoon(), RETRY_MS);
      }
    });
  }

  async save() {
    if (this.mustOwn) await this.database.own();
    this.mustOwn = false;
    /** @type {[Entry, number[]][]} */
    let written = [];
    /** @type {number[]} */
    let gone = [];
    try {
      await this.database.write((entries, pieces) => {
        [gone, written] = [[...this.gone.keys()], [...this.changed].map((entry) => [entry, [...entry.unsaved ?? []]])];
        this.changed.clear();
        for (const key of gone) remove(key, entries, pieces);
        for (const [entry, indices] of written) this.put(entry, indices, entries, pieces);
      });
    } catch (error) {
      for (const [entry, indices] of written.filter(([entry]) => !entry.isGone)) {
        this.changed.add(entry);
        indices.forEach((index) => entry.unsaved.add(index));
      }
      throw error;
    }
    gone.forEach((key) => this.gone.delete(key));
    await this.letGo(written);
  }

  /**
   * @param {Entry} entry
   * @param {number[]} indices
   * @param {IDBObjectStore} entries
   * @param {IDBObjectStore} pieces
   */
  put(entry, indices, entries, pieces) {
    const { key, parent, name, mode, usedBytes: size, mtime: time } = entry;
    entries.put({ id: key, parent: parent.key, name, mode, size, time }, key);
    if (!entry.pieces) return;
    entry.unsaved.clear();
    pieces.delete(piecesOf(key, entry.pieces.length));
    for (const index of indices.filter((index) => entry.pieces[index])) {
      const bytes = (entry.pieces[index] = entry.pieces[index].slice(0, size - index * PIECE_BYTES));
      pieces.put(this.database.takesBlobs ? new Blob([bytes]) : bytes, [key, index]);
    }
  }

  /**
   * Swap what is in memory for what is on disk.
   * @param {[Entry, number[]][]} written
   */
  async letGo(written) {
    const pieces = (await this.database.begin("readonly")).objectStore("pieces");
    await Promise.all(written.flatMap(([file, indices]) => indices.map(async (index) => {
      const stored = await answerTo(pieces.get([file.key, index]));
      if (stored && file.pieces[index] && !file.unsaved.has(index)) file.pieces[index] = stored;
    })));
  }

  /** What the user deleted goes even from a full device. What was replaced stays until its successor is stored. */
  makeRoom() {
    const deleted = [...this.gone].filter(([, isReplaced]) => !isReplaced);
    return this.database.write((entries, pieces) => deleted.forEach(([key]) => remove(key, entries, pieces)));
  }

  /** @param {"full" | "refused" | null} trouble */
  report(trouble) {
    if (trouble !== this.trouble) this.tell((this.trouble = trouble));
  }
}

/** @type {(key: number, entries: IDBObjectStore, pieces: IDBObjectStore) => void} */
function remove(key, entries, pieces) {
  entries.delete(key);
  pieces.delete(piecesOf(key));
}

/**
 * The pieces that a stretch of a file lies in: each one's index, the start and end within it, and the bytes before it.
 * @param {number} position
 * @param {number} length
 */
function* spans(position, length) {
  for (let done = 0; done < length;) {
    const start = (position + done) % PIECE_BYTES;
    const end = Math.min(PIECE_BYTES, start + length - done);
    yield [Math.floor((position + done) / PIECE_BYTES), start, end, done];
    done += end - start;
  }
}
