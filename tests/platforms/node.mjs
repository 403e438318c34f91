// Runs a web build with no window, on the files of the working directory:
// `node node.mjs FOLDER [OPTIONS]`.

import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

const [folder = ".", ...words] = process.argv.slice(2);
const load = (name) => import(`data:text/javascript;base64,${readFileSync(resolve(folder, name), "base64")}`);
const { Files } = await load("files.js");
const changed = new Set();
const files = new Files((path) => changed.add(path));
for (const word of words.filter((word) => existsSync(word))) files.add(word, readFileSync(word));
for (const path of readdirSync(folder, { recursive: true })) {
  const file = resolve(folder, path);
  if (path.startsWith("assets/") && statSync(file).isFile()) files.add(path, readFileSync(file));
}
process.on("exit", () => changed.forEach((path) => writeFileSync(path, files.contents(path))));

globalThis.safi = Object.assign(files, {
  commandLine: () => ["game", ...words],
  log: (level, text) => console.error(`${level}: ${text}`),
  begin() {},
  end() {},
  takePasted() {},
  fail(text) {
    console.error(text);
    process.exit(1);
  },
});
await (await load("game.js")).default({ module_or_path: readFileSync(resolve(folder, "game_bg.wasm")) });
