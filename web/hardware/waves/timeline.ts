// The cycles in view and the cursor, both kept inside the recording.

const FEWEST_CYCLES = 2

const clamp = (value: number, least: number, most: number) => Math.min(most, Math.max(least, value))

export class Timeline {
  #length = 1
  #first = 0
  #span = 1
  #cursor = 0

  get first(): number {
    return this.#first
  }

  get span(): number {
    return this.#span
  }

  get cursor(): number {
    return this.#cursor
  }

  get length(): number {
    return this.#length
  }

  resize(length: number): void {
    this.#length = Math.max(1, length)
    this.view(this.#first, this.#span)
  }

  /** The cursor stays in view, so that the values shown are always those of a visible cycle. */
  view(first: number, span = this.#span): void {
    this.#span = clamp(Math.round(span), FEWEST_CYCLES, this.#length)
    this.#first = clamp(Math.round(first), 0, this.#length - this.#span)
    this.#cursor = clamp(this.#cursor, this.#first, this.#first + this.#span - 1)
  }

  /** A step off the edge scrolls by a step, and a jump is centred. */
  point(cycle: number): void {
    this.#cursor = clamp(Math.floor(cycle), 0, this.#length - 1)
    const nearest = clamp(this.#first, this.#cursor - this.#span + 1, this.#cursor)
    this.view(Math.abs(nearest - this.#first) > 1 ? this.#cursor - this.#span / 2 + 0.5 : nearest)
  }

  /** The cursor keeps its place on the screen. */
  zoom(factor: number): void {
    const span = clamp(Math.round(this.#span / factor), FEWEST_CYCLES, this.#length)
    const share = (this.#cursor - this.#first + 0.5) / this.#span
    this.view(this.#cursor - Math.floor(share * span), span)
  }
}
