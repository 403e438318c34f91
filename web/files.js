// The game's files, in memory. The engine reads and writes them through these methods.

export class Files {
  /** @type {Map<string, { bytes: Uint8Array<ArrayBuffer>, length: number }>} */
  #all = new Map();
  #onChange;

  /** @param {(path: string) => void} onChange hears of each file that the game writes or removes */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /**
   * Adds a file that comes from outside the game.
   * @param {string} path
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  add(path, bytes) {
    this.#all.set(path, { bytes, length: bytes.length });
  }

  /** @param {string} path */
  contents(path) {
    const file = this.#all.get(path);
    return file?.bytes.subarray(0, file.length);
  }

  /** @param {string} path */
  fileSize(path) {
    return this.#all.get(path)?.length;
  }

  filePaths() {
    return [...this.#all.keys()];
  }

  /**
   * @param {string} path
   * @param {number} start
   * @param {Uint8Array} into
   */
  readFile(path, start, into) {
    const part = this.contents(path)?.subarray(start, start + into.length) ?? [];
    into.set(part);
    return part.length;
  }

  /**
   * @param {string} path
   * @param {number} start
   * @param {Uint8Array} bytes
   */
  writeFile(path, start, bytes) {
    this.resizeFile(path, Math.max(this.fileSize(path) ?? 0, start + bytes.length));
    this.contents(path)?.set(bytes, start);
  }

  /**
   * @param {string} path
   * @param {number} length
   */
  resizeFile(path, length) {
    const old = this.#all.get(path) ?? { bytes: new Uint8Array(), length: 0 };
    let bytes = old.bytes.fill(0, length, old.length);
    if (length > bytes.length) {
      // Doubling keeps a recording that grows in every frame cheap.
      bytes = new Uint8Array(Math.max(length, 2 * bytes.length));
      bytes.set(old.bytes);
    }
    this.#all.set(path, { bytes, length });
    this.#onChange(path);
  }

  /** @param {string} path */
  removeFile(path) {
    this.#all.delete(path);
    this.#onChange(path);
  }
}
