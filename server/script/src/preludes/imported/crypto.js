// As much of Web Crypto as requests are usually signed with: random values, digests and HMAC.

import { Buffer } from "./buffer.js";
import { phase, unsupported } from "./phase.js";

export function randomUUID() {
  return phase.ask({ draw: "$guid" });
}

function bytesOf(data) {
  return ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);
}

function nameOf(algorithm) {
  return String(algorithm?.name ?? algorithm).toUpperCase();
}

/** With a key, it is an HMAC. */
function hash(algorithm, data, key) {
  const question = { algorithm: nameOf(algorithm), data: [...bytesOf(data)], key: key && [...key] };
  return new Uint8Array(phase.ask({ hash: question })).buffer;
}

const subtle = {
  digest: async (algorithm, data) => hash(algorithm, data),
  async importKey(format, data, algorithm) {
    if (format !== "raw" || nameOf(algorithm) !== "HMAC") phase.refuse("`crypto.subtle` takes only raw HMAC keys here");
    return { type: "secret", algorithm, bytes: bytesOf(data).slice() };
  },
  sign: async (_, key, data) => hash(key.algorithm.hash, data, key.bytes),
  verify: async (_, key, signature, data) => Buffer.from(hash(key.algorithm.hash, data, key.bytes)).equals(bytesOf(signature)),
};
for (const name of ["decrypt", "deriveBits", "deriveKey", "encrypt", "exportKey", "generateKey", "unwrapKey", "wrapKey"]) {
  subtle[name] = unsupported(`crypto.subtle.${name}`);
}

export const crypto = {
  randomUUID,
  subtle,
  getRandomValues(array) {
    bytesOf(array).set(phase.ask({ randomBytes: array.byteLength }));
    return array;
  },
};

/** Node's `createHash`, or with a key its `createHmac`. */
function hasher(name, key) {
  const [algorithm, parts] = [name.replace(/^sha-?/i, "SHA-"), []];
  return {
    update(data, encoding) {
      parts.push(Buffer.from(data, encoding));
      return this;
    },
    digest(encoding) {
      const bytes = Buffer.from(hash(algorithm, Buffer.concat(parts), key === undefined ? undefined : Buffer.from(key)));
      return encoding ? bytes.toString(encoding) : bytes;
    },
  };
}

/** What `require("crypto")` gives, which Bruno's scripts sign with. */
export const nodeCrypto = {
  ...crypto,
  createHash: (name) => hasher(name),
  createHmac: hasher,
  randomBytes: (count) => crypto.getRandomValues(Buffer.alloc(count)),
};
