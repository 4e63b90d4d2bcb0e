// Any number of rows of one height, of which only those on the screen are drawn.

import { box } from "./dom";

const ROW_HEIGHT = 20;
/** Browsers make no element much higher. A longer list scrolls by more than a pixel for each. */
const MAX_HEIGHT = 8_000_000;

export class VirtualList {
  readonly #rows = box("rows");
  readonly #filler = box("filler", this.#rows);
  readonly element = box("list", this.#filler);
  #count = 0;

  constructor(private readonly drawRow: (index: number) => HTMLElement) {
    this.element.tabIndex = 0;
    this.element.onscroll = () => this.draw();
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  set count(count: number) {
    this.#count = count;
    this.#filler.style.height = `${String(Math.min(count * ROW_HEIGHT, MAX_HEIGHT))}px`;
    this.draw();
  }

  get pageLength(): number {
    return Math.max(1, Math.floor(this.element.clientHeight / ROW_HEIGHT));
  }

  /** How many pixels of rows pass for one of scrolling. */
  get #scale(): number {
    const [height, shown] = [this.#count * ROW_HEIGHT, this.element.clientHeight];
    return height > MAX_HEIGHT ? (height - shown) / (MAX_HEIGHT - shown) : 1;
  }

  draw(): void {
    const top = this.element.scrollTop * this.#scale;
    const first = Math.floor(top / ROW_HEIGHT);
    const length = Math.max(0, Math.min(this.pageLength + 2, this.#count - first));
    this.#rows.style.top = `${String(this.element.scrollTop - (top % ROW_HEIGHT))}px`;
    this.#rows.replaceChildren(...Array.from({ length }, (_, offset) => this.drawRow(first + offset)));
  }

  reveal(index: number): void {
    const [top, wanted] = [this.element.scrollTop * this.#scale, index * ROW_HEIGHT];
    const lowest = wanted + ROW_HEIGHT - this.element.clientHeight;
    this.element.scrollTop = Math.min(Math.max(top, lowest), wanted) / this.#scale;
    this.draw();
  }
}
