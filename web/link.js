// A connection to a match's host or to a relay, over WebTransport.
//
// Messages share one stream. Each is led by its length, in four bytes with the lowest first. The highest
// bit marks the last, which holds the reason for closing.

const [OPEN, DATAGRAM, MESSAGE, CLOSE, LOST] = [0, 1, 2, 3, 4];
const CLOSING = 2 ** 31;
const LONGEST_MESSAGE = 64 * 1024;
/** While the game takes nothing, datagrams past this many signals are dropped, and twice as many end the link. */
const WAITING = 4096;
/** How long the other side gets to read the last message. */
const LINGER_MS = 1000;

export class Link {
  /** @type {Uint8Array[]} */
  #arrived = [];
  /** @type {WebTransport | undefined} */
  #transport;
  /** @type {WritableStreamDefaultWriter<Uint8Array> | undefined} */
  #datagrams;
  /** @type {WritableStreamDefaultWriter<Uint8Array> | undefined} */
  #stream;
  #isOver = false;
  #onArrival;

  /**
   * @param {string} url
   * @param {Uint8Array} fingerprint
   * @param {() => void} onArrival
   */
  constructor(url, fingerprint, onArrival) {
    this.#onArrival = onArrival;
    this.#run(url, fingerprint.slice()).catch((error) => this.#end(LOST, new TextEncoder().encode(error.message)));
  }

  /**
   * @param {number} kind
   * @param {Uint8Array} bytes
   */
  send(kind, bytes) {
    if (this.#isOver) return;
    // A write that fails also fails the reading, which reports it.
    const ignore = () => {};
    if (kind === DATAGRAM) {
      this.#datagrams?.write(bytes.slice()).catch(ignore);
    } else if (kind !== LOST) {
      const message = new Uint8Array(4 + bytes.length);
      new DataView(message.buffer).setUint32(0, bytes.length + (kind === CLOSE ? CLOSING : 0), true);
      message.set(bytes, 4);
      this.#stream?.write(message).catch(ignore);
    }
    if (kind === CLOSE || kind === LOST) {
      this.#isOver = true;
      setTimeout(() => this.#transport?.close(), kind === CLOSE ? LINGER_MS : 0);
    }
  }

  receive() {
    return this.#arrived.shift();
  }

  /**
   * @param {string} url
   * @param {Uint8Array<ArrayBuffer>} fingerprint
   */
  async #run(url, fingerprint) {
    if (!("WebTransport" in window)) throw new Error("this browser has no WebTransport, or the page is not served over HTTPS");
    const transport = new WebTransport(url, { serverCertificateHashes: [{ algorithm: "sha-256", value: fingerprint }] });
    this.#transport = transport;
    transport.closed.catch(() => {});
    await transport.ready;
    const stream = await transport.createBidirectionalStream();
    this.#stream = stream.writable.getWriter();
    this.#datagrams = transport.datagrams.writable.getWriter();
    this.#add(OPEN, new Uint8Array());
    await Promise.race([this.#readDatagrams(transport.datagrams.readable.getReader()), this.#readMessages(stream.readable.getReader())]);
    throw new Error("the connection has ended");
  }

  /** @param {ReadableStreamDefaultReader<Uint8Array>} reader */
  async #readDatagrams(reader) {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      if (this.#arrived.length < WAITING) this.#add(DATAGRAM, read.value);
    }
  }

  /** @param {ReadableStreamDefaultReader<Uint8Array>} reader */
  async #readMessages(reader) {
    let held = new Uint8Array();
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const joined = new Uint8Array(held.length + read.value.length);
      joined.set(held);
      joined.set(read.value, held.length);
      held = joined;
      while (held.length >= 4) {
        const head = new DataView(held.buffer, held.byteOffset).getUint32(0, true);
        const end = 4 + (head % CLOSING);
        if (end > 4 + LONGEST_MESSAGE) throw new Error("a message was too long");
        if (this.#arrived.length > 2 * WAITING) throw new Error("too much is unread");
        if (held.length < end) break;
        if (head >= CLOSING) return this.#end(CLOSE, held.subarray(4, end));
        this.#add(MESSAGE, held.subarray(4, end));
        held = held.subarray(end);
      }
    }
  }

  /**
   * @param {number} kind
   * @param {Uint8Array} bytes
   */
  #add(kind, bytes) {
    const signal = new Uint8Array(1 + bytes.length);
    signal[0] = kind;
    signal.set(bytes, 1);
    if (!this.#isOver) this.#arrived.push(signal);
    this.#onArrival();
  }

  /**
   * @param {number} kind
   * @param {Uint8Array} reason
   */
  #end(kind, reason) {
    this.#add(kind, reason);
    this.#isOver = true;
    this.#transport?.close();
  }
}
