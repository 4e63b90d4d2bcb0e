// As much of Node's `Buffer` as scripts use to encode and decode.

const ALIASES = { "utf-8": "utf8", binary: "latin1", ascii: "latin1" };

function encodingOf(name = "utf8") {
  const lower = String(name).toLowerCase();
  return ALIASES[lower] ?? lower;
}

/** A text whose characters are the bytes that `text` stands for. */
function decoded(text, encoding) {
  switch (encoding) {
    case "utf8":
      return unescape(encodeURIComponent(text.toWellFormed()));
    case "latin1":
      return text;
    case "hex":
      return (text.match(/[\da-f]{2}/giy) ?? []).map((pair) => String.fromCharCode(parseInt(pair, 16))).join("");
    case "base64":
    case "base64url":
      return atob(text);
    default:
      throw new TypeError(`Unknown encoding: ${encoding}`);
  }
}

/** Each sequence that is not UTF-8 becomes a replacement character. */
function fromUtf8(bytes) {
  return bytes.replace(/[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g, (sequence) => {
    try {
      return decodeURIComponent(escape(sequence));
    } catch {
      return "\ufffd";
    }
  });
}

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** Like Postman's, it takes the URL-safe alphabet too, so it can read the parts of a JWT. */
export function atob(text) {
  const digits = String(text).replaceAll("-", "+").replaceAll("_", "/").replace(/[^A-Za-z\d+/]/g, "");
  let [bytes, bits, count] = ["", 0, 0];
  for (const digit of digits) {
    bits = ((bits << 6) | DIGITS.indexOf(digit)) & 0xffff;
    count += 6;
    if (count >= 8) bytes += String.fromCharCode((bits >> (count -= 8)) & 0xff);
  }
  return bytes;
}

export function btoa(given) {
  const bytes = String(given);
  let text = "";
  for (let start = 0; start < bytes.length; start += 3) {
    const [first, second, third] = [0, 1, 2].map((offset) => bytes.charCodeAt(start + offset) & 0xff);
    const bits = (first << 16) | (second << 8) | third;
    for (let index = 0; index < 4; index++) text += start + index <= bytes.length ? DIGITS[(bits >> (18 - 6 * index)) & 63] : "=";
  }
  return text;
}

class Bytes extends Uint8Array {
  toString(name, start, end) {
    const bytes = Array.from(this.subarray(start, end), (byte) => String.fromCharCode(byte)).join("");
    switch (encodingOf(name)) {
      case "utf8":
        return fromUtf8(bytes);
      case "latin1":
        return bytes;
      case "hex":
        return Array.from(bytes, (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")).join("");
      case "base64":
        return btoa(bytes);
      case "base64url":
        return btoa(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
      default:
        throw new TypeError(`Unknown encoding: ${name}`);
    }
  }

  equals(other) {
    return this.length === other.length && this.every((byte, index) => byte === other[index]);
  }

  toJSON() {
    return { type: "Buffer", data: [...this] };
  }
}

/** Older scripts call it with `new`. */
export function Buffer(given, encoding) {
  if (typeof given !== "string") return new Bytes(given?.type === "Buffer" ? given.data : given);
  return new Bytes(Array.from(decoded(given, encodingOf(encoding)), (byte) => byte.charCodeAt(0)));
}

Object.assign(Buffer, {
  prototype: Bytes.prototype,
  from: (given, encoding) => Buffer(given, encoding),
  alloc: (size, byte = 0) => new Bytes(size).fill(byte),
  concat: (parts) => new Bytes(parts.flatMap((part) => [...part])),
  byteLength: (given, encoding) => Buffer(given, encoding).length,
  isBuffer: (value) => value instanceof Bytes,
});
