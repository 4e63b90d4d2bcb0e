// Follows api.js in QuickJS. Sets a trap on everything that only Node has.

const NODE_GLOBALS = [
  "require", "module", "exports", "__dirname", "__filename", "process", "global", "Buffer", "navigator",
  "setTimeout", "setInterval", "setImmediate", "clearTimeout", "clearInterval", "clearImmediate",
  "fetch", "Headers", "Request", "Response", "FormData", "Blob", "File", "WebSocket",
  "URL", "URLSearchParams", "URLPattern", "TextEncoder", "TextDecoder", "structuredClone", "Intl", "WebAssembly",
  "crypto", "Crypto", "CryptoKey", "SubtleCrypto",
  "AbortController", "AbortSignal", "Event", "EventTarget", "CustomEvent",
  "BroadcastChannel", "MessageChannel", "MessagePort", "MessageEvent", "PerformanceObserver",
  "ReadableStream", "WritableStream", "TransformStream", "TextEncoderStream", "TextDecoderStream",
  "CompressionStream", "DecompressionStream", "ByteLengthQueuingStrategy", "CountQueuingStrategy",
];

const NODE_CONSOLE = ["assert", "count", "dir", "group", "groupEnd", "table", "time", "timeEnd", "trace"];

export function start(host) {
  const session = install(host);

  // The host has taken note by the time this throws, so catching it changes nothing.
  const trap = (feature) => () => {
    host.needNode(feature);
    throw new ReferenceError(`${feature} needs Node`);
  };

  for (const name of NODE_GLOBALS) {
    // A script may use one of these names for a global of its own.
    const set = (value) => Object.defineProperty(globalThis, name, { value, writable: true });
    Object.defineProperty(globalThis, name, { get: trap(name), set, configurable: true });
  }
  for (const name of NODE_CONSOLE) console[name] = trap(`console.${name}`);

  // QuickJS has these but ignores the locale and the options, so it would give other answers than Node.
  for (const type of [Number, BigInt, Date]) type.prototype.toLocaleString = trap("toLocaleString");
  for (const name of ["toLocaleDateString", "toLocaleTimeString"]) Date.prototype[name] = trap(name);
  String.prototype.localeCompare = trap("localeCompare");

  return session;
}
