import { setTimeout as sleep } from "node:timers/promises";

/** Far more than any step takes, so that only a fault reaches it. */
const PATIENCE_MS = 30_000;

/**
 * Repeats `check` until it no longer throws, and gives its result. In the end its last error stands.
 * @template T
 * @param {() => T | Promise<T>} check
 * @param {number} patienceMs
 * @returns {Promise<T>}
 */
export async function eventually(check, patienceMs = PATIENCE_MS) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}
