// Loads the game, and gives it what it needs of the page as the global `safi`.

import { Files } from "./files.js";
import { Link } from "./link.js";

/** @typedef {{ name: string, moduleBytes: number, files: { path: string, bytes: number }[] }} Game */

/** The run options that the address may give, as in `?record=run.rec`. A link must not replace a save. */
const OPTIONS = ["play", "quality", "record", "replay", "join", "spectate", "name", "input-delay", "lag", "loss"];
const FLAGS = ["play", "spectate"];
/** Browsers refuse many more requests at once. */
const FETCHES = 8;

const cover = /** @type {HTMLElement} */ (document.getElementById("cover"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const notes = /** @type {HTMLElement} */ (document.getElementById("notes"));
const progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));

const files = new Files(noteChange);
/** @type {Set<string>} */
const changed = new Set();
/** @type {Map<string, HTMLAnchorElement>} */
const links = new Map();
/** @type {AudioContext[]} */
const speakers = [];
/** @type {IDBDatabase | undefined} */
let storage;
/** @type {string | undefined} */
let dropped;
/** @type {string | undefined} */
let pasted;
let hasBegun = false;
let isOver = false;
let wantsLock = false;

/**
 * Shows why the game is over. Later errors only follow from the first.
 * @param {string} text
 */
function stop(text) {
  if (isOver) return;
  isOver = true;
  message.textContent = text;
  progress.hidden = true;
  cover.hidden = false;
  wantsLock = false;
  followWishes();
}

/** @param {string} text */
function warn(text) {
  console.warn(text);
  const note = Object.assign(document.createElement("div"), { textContent: text, role: "alert" });
  notes.append(note);
  setTimeout(() => note.remove(), 8000);
}

/**
 * @param {string} path
 * @param {(count: number) => void} onBytes
 */
async function download(path, onBytes = () => {}) {
  try {
    const response = await fetch(path.split("/").map(encodeURIComponent).join("/"), { cache: "no-cache" });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const counter = new TransformStream({
      /** @param {Uint8Array} chunk */
      transform(chunk, output) {
        onBytes(chunk.length);
        output.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
  } catch (error) {
    throw new Error(`${path}: ${describe(error)}`, { cause: error });
  }
}

/** @param {unknown} error */
function describe(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answerTo(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {string} game */
async function openStorage(game) {
  const request = indexedDB.open(`safi/${game}`, 1);
  request.onupgradeneeded = () => request.result.createObjectStore("files");
  storage = await answerTo(request);
  const store = storage.transaction("files").objectStore("files");
  const [paths, contents] = await Promise.all([answerTo(store.getAllKeys()), answerTo(store.getAll())]);
  paths.forEach((path, nth) => files.add(String(path), contents[nth]));
}

/**
 * Files are handled once the frame is over, when they are whole.
 * @param {string} path
 */
function noteChange(path) {
  if (changed.size === 0) queueMicrotask(handleChanges);
  changed.add(path);
}

function handleChanges() {
  for (const path of changed) {
    const isReport = path.endsWith(".rec") && path.includes("/reports/");
    if (isReport) offer(path).click();
    else if (path.startsWith("data/")) store(path);
    else if (!path.startsWith("temporary/")) offer(path);
  }
  changed.clear();
}

/** @param {string} path */
function store(path) {
  const refused = () => warn("The browser did not store the game's data, so it lasts only until this page is closed.");
  try {
    if (!storage) return refused();
    const transaction = storage.transaction("files", "readwrite");
    const bytes = files.contents(path)?.slice();
    if (bytes) transaction.objectStore("files").put(bytes, path);
    else transaction.objectStore("files").delete(path);
    transaction.onabort = refused;
    transaction.commit();
  } catch {
    refused();
  }
}

/**
 * Shows a link that downloads a file as it then is.
 * @param {string} path
 */
function offer(path) {
  const known = links.get(path);
  if (known) return known;
  const name = path.slice(path.lastIndexOf("/") + 1);
  const link = Object.assign(document.createElement("a"), { href: "#", download: name, textContent: `Download ${name}` });
  link.onclick = () => {
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([files.contents(path) ?? ""], { type: "application/octet-stream" }));
    document.querySelector("canvas")?.focus();
  };
  links.set(path, link);
  notes.append(link);
  return link;
}

/** Browsers allow sound and a locked pointer only after a click or a key. */
function followWishes() {
  const isHeard = !isOver && !document.hidden;
  for (const context of speakers) void (isHeard ? context.resume() : context.suspend());
  if (!wantsLock && document.pointerLockElement) document.exitPointerLock();
  else if (wantsLock && !document.pointerLockElement && navigator.userActivation.isActive) {
    // It is refused for a moment after Escape, and the next click asks again.
    document.querySelector("canvas")?.requestPointerLock()?.catch(() => {});
  }
}

/**
 * A model may be several files, so all are taken, and the one that can be opened is named.
 * @param {File[]} all
 */
async function takeDrop(all) {
  const folder = `assets/dropped-${Date.now()}`;
  for (const file of all) files.add(`${folder}/${file.name}`, new Uint8Array(await file.arrayBuffer()));
  const [scene, model] = [/\.scene\.json$/i, /\.(gltf|glb)$/i].map((ending) => all.find((file) => ending.test(file.name)));
  const chosen = scene ?? model ?? all[0];
  if (chosen) dropped = `${folder}/${chosen.name}`;
}

// A hidden tab gets no frames and hardly any timers, so in a match its packets keep it going.
const HIDDEN_FRAME_MS = 15;
let wokenAt = 0;
let wakeIfHidden = () => {};

/** @param {string} name */
function hostFor(name) {
  // An invite goes after the `#`, which is not sent to the server.
  const given = [location.search, location.hash.slice(1)].flatMap((part) => [...new URLSearchParams(part)]);
  const options = [...new Map(given)].filter(([option]) => OPTIONS.includes(option));
  const words = options.map(([option, value]) => {
    // A recording is only ever a download.
    const file = option === "record" ? value.replace(/^.*[/\\]/s, "") || "run.rec" : value;
    return FLAGS.includes(option) ? `--${option}` : `--${option}=${file}`;
  });
  return Object.assign(files, {
    commandLine: () => [name, ...words],
    nextFrame: () =>
      new Promise((resolve) => {
        cover.hidden = !isOver;
        if (isOver) return;
        const request = requestAnimationFrame(resolve);
        wakeIfHidden = () => {
          if (!document.hidden || performance.now() < wokenAt + HIDDEN_FRAME_MS) return;
          cancelAnimationFrame(request);
          resolve((wokenAt = performance.now()));
        };
      }),
    /** @type {(level: string, text: string) => void} */
    log: (level, text) => console[level === "error" ? "error" : level === "warning" ? "warn" : "info"](text),
    /** @param {string} text */
    fail(text) {
      console.error(text);
      stop(text);
    },
    begin: () => void (hasBegun = true),
    end: () => stop("The game has ended. Reload the page to play again."),
    /** @param {boolean} on */
    wantPointerLock(on) {
      wantsLock = on;
      followWishes();
    },
    takeDropped() {
      const path = dropped;
      dropped = undefined;
      return path;
    },
    /** @param {string} title */
    setTitle(title) {
      document.title = title;
    },
    /** @param {Uint8Array<ArrayBuffer>} bytes */
    fillWithRandom: (bytes) => void crypto.getRandomValues(bytes),
    /** @param {string} text */
    copyText: (text) => void navigator.clipboard.writeText(text).catch(() => warn("The browser did not let the game copy that.")),
    /** @type {(url: string, fingerprint: Uint8Array) => Link} */
    connect: (url, fingerprint) => new Link(url, fingerprint, () => wakeIfHidden()),
    takePasted() {
      const text = pasted;
      pasted = undefined;
      return text;
    },
  });
}

function listen() {
  // The engine opens its own sound output, which the page has to start and stop.
  globalThis.AudioContext = class extends AudioContext {
    /** @param {AudioContextOptions} [options] */
    constructor(options) {
      super(options);
      speakers.push(this);
    }
  };
  for (const gesture of ["pointerdown", "pointerup", "keydown"]) addEventListener(gesture, followWishes, true);
  document.addEventListener("visibilitychange", followWishes);
  // The canvas would cancel this key, and with it the paste.
  addEventListener("keydown", (event) => (event.ctrlKey || event.metaKey) && event.code === "KeyV" && event.stopPropagation(), true);
  addEventListener("paste", (event) => void (pasted = event.clipboardData?.getData("text")));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    takeDrop([...(event.dataTransfer?.files ?? [])]).catch((error) => warn(`The file cannot be read: ${describe(error)}`));
  });
  addEventListener("error", (event) => {
    // Browsers and their extensions report harmless errors here too.
    if (event.error instanceof WebAssembly.RuntimeError || /\/game(\.js|_bg\.wasm)/.test(event.filename)) {
      stop(`The game has crashed: ${event.message}`);
    }
  });
  document.addEventListener("pointerlockchange", () => {
    if (!wantsLock || document.pointerLockElement || !document.hasFocus()) return;
    // The browser keeps the Escape that frees the pointer, and games pause on it.
    const escape = { key: "Escape", code: "Escape" };
    for (const type of ["keydown", "keyup"]) document.querySelector("canvas")?.dispatchEvent(new KeyboardEvent(type, escape));
  });
}

async function start() {
  if (!("gpu" in navigator)) {
    const advice = isSecureContext ? "Try a recent Chrome, Edge, Firefox or Safari." : "It needs an https address.";
    return stop(`This game needs WebGPU, which this browser does not offer here. ${advice}`);
  }
  /** @type {Game} */
  const game = JSON.parse(new TextDecoder().decode(await download("game.json")));
  document.title = game.name;
  progress.max = game.files.reduce((sum, file) => sum + file.bytes, game.moduleBytes);
  /** @param {number} count */
  const advance = (count) => void (progress.value += count);
  const waiting = [...game.files];
  const fetchAssets = async () => {
    for (let file; (file = waiting.pop()); ) files.add(file.path, await download(file.path, advance));
  };
  // First, since the game's script looks up `AudioContext` as it is imported.
  listen();
  const [module, { default: run }] = await Promise.all([
    download("game_bg.wasm", advance),
    import(new URL("game.js", location.href).href),
    // Without storage the game still runs, and says so when it first saves.
    openStorage(game.name).catch(() => {}),
    ...Array.from({ length: FETCHES }, fetchAssets),
  ]);
  Object.assign(globalThis, { safi: hostFor(game.name) });
  await run({ module_or_path: module });
  if (!hasBegun) stop("The game has ended before it opened a window.");
}

start().catch((error) => stop(`The game could not be loaded. ${describe(error)}`));
