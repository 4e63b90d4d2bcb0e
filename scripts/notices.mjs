// Prints the licence notices of other people's code in a release. It reads the lock files and the installed sources, offline.
// Usage: node scripts/notices.mjs [program] [extension]
// CARGO_BUILD_TARGET names another system than this one. `cargo fetch` and `npm ci` install the sources.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** @typedef {{ title: string, text: string }} Notice */
/** @typedef {{ name: string, licence?: string | null, source: string, notices: Notice[] }} Component */
/**
 * @typedef {object} Crate
 * @property {string} name
 * @property {string} version
 * @property {string | null} source
 * @property {string | null} license
 * @property {string | null} repository
 * @property {string[]} authors
 * @property {string} manifest_path
 */

const checkout = path.resolve(import.meta.dirname, "..");
const NOTICE_FILE = /^((un)?licen[cs]e|copying|copyright|notice|third-?party-?notices?)\b/i;
const CODE_FILE = /\.(rs|[cm]?[jt]s|map|py)$/;
const NOT_SHIPPED = /^(\..*|node_modules|tests?|benches|examples)$/;

/** Bundled C files whose licence is only in a comment of theirs, by crate. */
const IN_COMMENTS = new Map([["rquickjs-sys", ["quickjs/libunicode-table.h", "quickjs/quickjs-c-atomics.h"]]]);

const APACHE = { title: "The Apache License 2.0", text: read(path.join(checkout, "LICENSE")) };
const MIT_TERMS = `Permission is hereby granted, free of charge, to any person obtaining a copy of this software and associated
documentation files (the "Software"), to deal in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of the Software, and to permit persons to
whom the Software is furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE
WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR
COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE,
ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.`;

/** @param {string} file */
function read(file) {
  return fs.readFileSync(file, "utf8").replaceAll("\r\n", "\n").replace(/^\s*\n/, "").trimEnd();
}

/**
 * The licence files of a package, with those of the code that it bundles in its folders.
 * @param {string} root
 * @returns {Notice[]}
 */
function noticesIn(root, folder = "") {
  const entries = fs.readdirSync(path.join(root, folder), { withFileTypes: true });
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1)).flatMap((entry) => {
    const title = path.posix.join(folder, entry.name);
    if (entry.isDirectory()) return NOT_SHIPPED.test(entry.name) ? [] : noticesIn(root, title);
    if (!NOTICE_FILE.test(entry.name) || CODE_FILE.test(entry.name)) return [];
    const text = read(path.join(root, title));
    // A symbolic link that was published from Windows is a file that holds only a path.
    return /\s/.test(text) ? [{ title, text }] : [];
  });
}

/** @param {Notice} notice */
const isAtTop = (notice) => !notice.title.includes("/");

/** @param {Crate} crate */
const folderOf = (crate) => path.dirname(crate.manifest_path);

/** @param {Crate} crate */
const repositoryOf = (crate) => crate.repository?.replace(/(\.git|\/)$/, "");

/**
 * Some crates are published without their licence file. Another crate of the same repository may have it.
 * @param {Crate} crate
 * @param {Crate[]} all
 * @returns {Notice[]}
 */
function missingLicence(crate, all) {
  for (const other of all) {
    if (!crate.repository || repositoryOf(other) !== repositoryOf(crate) || other.license !== crate.license) continue;
    const notices = noticesIn(folderOf(other)).filter(isAtTop);
    if (notices.length > 0) return notices.map(({ title, text }) => ({ title: `${title} of ${other.name}`, text }));
  }
  const choices = crate.license?.includes(" AND ") ? [] : (crate.license?.split(/ OR |\s*\/\s*/) ?? []);
  if (choices.includes("Apache-2.0")) return [APACHE];
  if (!choices.includes("MIT")) return [];
  const holders = crate.authors.join(", ") || `the authors of ${crate.name}`;
  return [{ title: "The MIT License", text: `Copyright (c) ${holders}\n\n${MIT_TERMS}` }];
}

/**
 * @param {Crate} crate
 * @param {Crate[]} all
 * @returns {Component}
 */
function describeCrate(crate, all) {
  const { name, version, license } = crate;
  const notices = noticesIn(folderOf(crate));
  if (!notices.some(isAtTop)) {
    const found = missingLicence(crate, all);
    if (found.length === 0) throw new Error(`${name} ${version} has no licence file, and no text is known for ${license}`);
    notices.unshift(...found);
  }
  for (const title of IN_COMMENTS.get(name) ?? []) {
    const comments = read(path.join(folderOf(crate), title)).matchAll(/\/\*([^]*?)\*\//g);
    const text = [...comments].find(([comment]) => /copyright/i.test(comment))?.[1].trim();
    if (!text) throw new Error(`${title} of ${name} ${version} no longer states a licence`);
    notices.push({ title, text });
  }
  return { name: `${name} ${version}`, licence: license, source: `https://crates.io/crates/${name}/${version}`, notices };
}

/**
 * @param {string} program
 * @param {string[]} args
 */
function output(program, ...args) {
  return execFileSync(program, args, { cwd: checkout, encoding: "utf8", maxBuffer: Infinity });
}

/** @returns {Component[]} What is linked into the program. Macros, build scripts and tests leave nothing there. */
function inProgram() {
  const target = process.env.CARGO_BUILD_TARGET || output("rustc", "--print", "host-tuple").trim();
  const tree = output("cargo", "tree", "--frozen", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none");
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  /** @type {Crate[]} */
  const all = JSON.parse(output("cargo", "metadata", "--frozen", "--format-version", "1", "--filter-platform", target)).packages;
  const crates = all.filter(({ name, version, source }) => source && linked.has(`${name} v${version}`));
  const library = { name: "The Rust standard library", licence: "MIT OR Apache-2.0", source: "https://github.com/rust-lang/rust" };
  const system = target.endsWith("-linux-gnu") ? [glibc()] : [];
  return [{ ...library, notices: [APACHE] }, ...system, ...crates.map((crate) => describeCrate(crate, all))];
}

/** @returns {Component} Its texts are where Debian keeps them, on which releases are built. */
function glibc() {
  const version = output("getconf", "GNU_LIBC_VERSION").trim();
  const relinking = `The program is linked statically with ${version}, as Debian builds it. To link it with another version of that
library, install that version and run scripts/package in the source of voiden-ls.`;
  const notices = [
    { title: "Relinking", text: relinking },
    { title: "copyright", text: read("/usr/share/doc/libc6/copyright") },
    { title: "LGPL-2.1", text: read("/usr/share/common-licenses/LGPL-2.1") },
  ];
  return { name: version, licence: "LGPL-2.1-or-later", source: "https://sources.debian.org/src/glibc/", notices };
}

/** @returns {Component[]} What is bundled into the extension's scripts. */
function inExtension() {
  const extension = path.join(checkout, "editors/vscode");
  /** @type {Record<string, { version: string, license?: string, dev?: boolean }>} */
  const packages = JSON.parse(read(path.join(extension, "package-lock.json"))).packages;
  return Object.entries(packages).flatMap(([folder, { version, license, dev }]) => {
    if (!folder || dev) return [];
    const name = folder.replace(/.*node_modules\//, "");
    const notices = noticesIn(path.join(extension, folder));
    if (!notices.some(isAtTop)) throw new Error(`${name} ${version} has no licence file`);
    return [{ name: `${name} ${version}`, licence: license, source: `https://www.npmjs.com/package/${name}/v/${version}`, notices }];
  });
}

/**
 * Each text is given once, since hundreds of crates have the same few.
 * @param {Component[]} components
 */
function render(components) {
  /** @type {Map<string, { number: number, text: string }>} */
  const texts = new Map();
  const lines = ["Third-party notices", "", "voiden-ls contains the software below. The numbered texts follow the list."];
  for (const { name, licence, source, notices } of components) {
    lines.push("", licence ? `${name} (${licence})` : name, `    ${source}`);
    for (const { title, text } of notices) {
      const words = text.trim().replace(/\s+/g, " ");
      const entry = texts.get(words) ?? { number: texts.size + 1, text };
      texts.set(words, entry);
      lines.push(`    ${title}: text ${entry.number}`);
    }
  }
  for (const { number, text } of texts.values()) lines.push("", `======== Text ${number} ========`, "", text);
  return lines.join("\n");
}

const parts = new Map([["program", inProgram], ["extension", inExtension]]);
const chosen = process.argv.slice(2).map((name) => parts.get(name));
if (chosen.length === 0 || chosen.includes(undefined)) {
  console.error("Usage: node scripts/notices.mjs [program] [extension]");
  process.exitCode = 2;
} else {
  console.log(render(chosen.flatMap((list) => list?.() ?? [])));
}
