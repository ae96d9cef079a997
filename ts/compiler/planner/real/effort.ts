/** Errors from this share of the tolerance up are near enough; the search aims between it and 1. */
const NEAR_ENOUGH = 0.4
const AIM = 0.8
const LARGEST_CORRECTION = 2 ** 16

/** Closes in on the least effort that keeps the tolerance. */
export class EffortBracket {
  #effort: number
  #tooLittle = 0
  #enough = Number.POSITIVE_INFINITY
  #rounds = 0

  constructor(first: number) {
    this.#effort = first
  }

  /** The one to try next. */
  get effort(): number {
    return this.#effort
  }

  /**
   * Takes the errors at the present effort, in tolerances, and corrects it by what they missed: they
   * fall in proportion to it. Says whether a lower effort is still worth trying.
   */
  correct(excess: number, hasRing: boolean): boolean {
    this.#rounds++
    if (excess > 1) this.#tooLittle = this.#effort
    else this.#enough = this.#effort
    // An effort that was just enough may not be, once the reaches have grown.
    if (this.#enough <= this.#tooLittle) this.#enough = Number.POSITIVE_INFINITY
    const [tooLittle, enough] = [this.#tooLittle, this.#enough]
    // Where the effort is ever lower and no error follows it, the least precision rules them all.
    const isNarrow = tooLittle > 0 ? enough < 4 * tooLittle : this.#rounds >= 3
    // Without a ring, only less effort can help, and a longer modulus costs twice as much.
    const hasSlack = excess < (hasRing ? NEAR_ENOUGH : AIM ** 2) && !isNarrow
    if (excess > 1 || hasSlack) {
      const factor = Math.min(Math.max(excess / AIM, 1 / LARGEST_CORRECTION), LARGEST_CORRECTION)
      const corrected = this.#effort * factor
      const isBetween = corrected > tooLittle && corrected < enough
      this.#effort = isBetween ? corrected : Math.sqrt(tooLittle * enough)
    }
    return hasSlack
  }
}
