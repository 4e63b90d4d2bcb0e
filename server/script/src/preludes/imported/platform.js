// What scripts expect of any JavaScript host, and QuickJS lacks.

import { atob, btoa, Buffer } from "./buffer.js";
import { crypto } from "./crypto.js";
import { installLocales } from "./locales.js";
import { phase, unsupported } from "./phase.js";
import { URL, URLSearchParams } from "./web_url.js";

const LOG_LEVELS = { log: "log", info: "info", debug: "debug", warn: "warn", error: "error", dir: "log", table: "log", trace: "debug" };

/** `RegExp.$1` and its kin. They slow every search down, so only a script that names one brings them in. */
export function installLastMatch() {
  if ("$1" in RegExp) return;
  const { exec } = RegExp.prototype;
  const note = (match) => {
    for (let group = 1; group <= 9; group++) RegExp[`$${group}`] = match[group] ?? "";
  };
  note([]);
  RegExp.prototype.exec = function (text) {
    const match = exec.call(this, text);
    if (match) note(match);
    return match;
  };
}

export function installPlatform() {
  const clear = (id) => phase.removeTimer(id);
  const console = { clear() {}, group() {}, groupEnd() {}, time() {}, timeEnd() {} };
  for (const [name, level] of Object.entries(LOG_LEVELS)) console[name] = (...values) => phase.log(level, values);
  Object.assign(globalThis, {
    console,
    setTimeout: (callback, delay, ...values) => phase.addTimer(callback, delay, values, false),
    setInterval: (callback, delay, ...values) => phase.addTimer(callback, delay, values, true),
    setImmediate: (callback, ...values) => phase.addTimer(callback, 0, values, false),
    clearTimeout: clear,
    clearInterval: clear,
    clearImmediate: clear,
    atob,
    btoa,
    Buffer,
    URL,
    URLSearchParams,
    crypto,
    fetch: unsupported("fetch"),
    TextEncoder: class {
      encode(text) {
        return new Uint8Array(Buffer.from(text));
      }
    },
    TextDecoder: class {
      decode(bytes) {
        return Buffer.from(bytes).toString();
      }
    },
  });
  installLocales();
}
