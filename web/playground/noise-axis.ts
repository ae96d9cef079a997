import type { Inspection } from 'cipherloom/program'

export interface NoiseAxis {
  /** Powers of ten. No log scale holds 0, so it is drawn at the low end, below all other values. */
  readonly domain: readonly [number, number]
  readonly ticks: readonly number[]
}

export function noiseAxis({ steps, limit }: Inspection, maxTicks: number): NoiseAxis {
  const values = [limit, ...steps.flatMap(({ predicted, measured }) => [predicted, measured])]
  const exponents = values.filter((value) => value > 0).map(Math.log10)
  const high = Math.floor(Math.max(...exponents)) + 1
  const low = Math.floor(Math.min(...exponents)) - (values.includes(0) ? 2 : 0)
  const stride = [1, 2, 5, 10, 20, 50].find((each) => (high - low) / each < maxTicks) ?? 100
  const power = (exponent: number) => Number(`1e${exponent}`)
  const ticks = Array.from({ length: high - low + 1 }, (_, i) => low + i)
    .filter((exponent) => exponent % stride === 0)
    .map(power)
  return { domain: [power(low), power(high)], ticks }
}
