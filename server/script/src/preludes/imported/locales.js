// QuickJS knows no locales. Without options these give what Node does in American English, and else they refuse.

import { phase } from "./phase.js";

export function installLocales() {
  const inEnglish = (name, format) =>
    function (locale = "en-US", options = undefined) {
      if (options !== undefined || !["en", "en-US"].includes(locale)) phase.refuse(`\`${name}\` takes no locale or options here`);
      return format(this);
    };
  const twoDigits = (number) => String(number).padStart(2, "0");
  const day = (date) => `${date.getMonth() + 1}/${date.getDate()}/${date.getFullYear()}`;
  const time = (date) =>
    `${date.getHours() % 12 || 12}:${twoDigits(date.getMinutes())}:${twoDigits(date.getSeconds())} ${date.getHours() < 12 ? "AM" : "PM"}`;
  const grouped = (number) => String(Number(number.toFixed(3))).replace(/^-?\d+/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ","));
  Date.prototype.toLocaleDateString = inEnglish("toLocaleDateString", day);
  Date.prototype.toLocaleTimeString = inEnglish("toLocaleTimeString", time);
  Date.prototype.toLocaleString = inEnglish("toLocaleString", (date) => `${day(date)}, ${time(date)}`);
  Number.prototype.toLocaleString = inEnglish("toLocaleString", grouped);

  // Letters count first, then accents, and last the case, where small letters go ahead.
  const swappedCase = (text) => Array.from(text, (letter) => (letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase())).join("");
  const levels = [(text) => text.toLowerCase().replace(/\p{M}/gu, ""), (text) => text.toLowerCase(), swappedCase];
  String.prototype.localeCompare = function (other, ...settings) {
    return inEnglish("localeCompare", () => {
      for (const level of levels) {
        const [left, right] = [this, other].map((text) => level(String(text).normalize("NFD")));
        if (left !== right) return left < right ? -1 : 1;
      }
      return 0;
    })(...settings);
  };
}
