import type { Input } from './job.js'

/** Text for an input's field: values that are spread evenly over its range. */
export function randomValues({ type, min, max, length }: Input): string {
  const draw = () =>
    type === 'integer'
      ? randomInteger(BigInt(min), BigInt(max))
      : randomReal(Number(min), Number(max))
  return Array.from({ length: length ?? 1 }, draw).join(', ')
}

function randomInteger(min: bigint, max: bigint): bigint {
  // 512 bits are so many more than any range has that the remainder is as good as even.
  const words = crypto.getRandomValues(new BigUint64Array(8))
  return min + (words.reduce((all, word) => (all << 64n) | word) % (max - min + 1n))
}

function randomReal(min: number, max: number): number {
  const value = min + Math.random() * (max - min)
  // Short numbers are easier to read, unless rounding loses most of a narrow range.
  const short = Number(value.toPrecision(4))
  const isFaithful = short >= min && short <= max && Math.abs(short - value) < (max - min) / 100
  return isFaithful ? short : Math.min(value, max)
}
