// Wires have no storage: a signal is a list of runs of bits from the values that cells compute.

/** A top input or a cell's output. */
export interface Value {
  readonly id: number
  readonly width: number
}

/** Bits from `offset` up, or that one bit again and again. Constants are a bigint source. */
export interface Run<Source = Value> {
  readonly source: Source | bigint
  readonly offset: number
  readonly width: number
  readonly repeats: boolean
}

/** Least significant first. */
export type Signal<Source = Value> = readonly Run<Source>[]

export const widthOf = (signal: Signal<unknown>): number =>
  signal.reduce((sum, { width }) => sum + width, 0)

export function whole<Source>(source: Source | bigint, width: number): Signal<Source> {
  return [{ source, offset: 0, width, repeats: false }]
}

/** Bits past the end are 0. */
export function slice<Source>(signal: Signal<Source>, from: number, width: number): Signal<Source> {
  const runs: Run<Source>[] = []
  let [skip, left] = [from, width]
  for (const run of signal) {
    if (left === 0) break
    const taken = Math.min(run.width - skip, left)
    if (taken > 0) {
      runs.push({ ...run, offset: run.offset + (run.repeats ? 0 : skip), width: taken })
      left -= taken
    }
    skip = Math.max(0, skip - run.width)
  }
  return left > 0 ? [...runs, ...whole<Source>(0n, left)] : runs
}

/** Joins single bits, each a place in a source or a constant, into the fewest runs. */
export function gather<Source>(
  bits: Iterable<{ readonly source: Source; readonly offset: number } | 0n | 1n>,
): Signal<Source> {
  const runs: { source: Source | bigint; offset: number; width: number; repeats: boolean }[] = []
  for (const bit of bits) {
    const last = runs.at(-1)
    if (typeof bit === 'bigint') {
      if (typeof last?.source === 'bigint') last.source |= bit << BigInt(last.width++)
      else runs.push({ source: bit, offset: 0, width: 1, repeats: false })
    } else if (last?.source !== bit.source) {
      runs.push({ ...bit, width: 1, repeats: false })
    } else if (bit.offset === last.offset && (last.repeats || last.width === 1)) {
      last.repeats = true
      last.width++
    } else if (bit.offset === last.offset + last.width && !last.repeats) last.width++
    else runs.push({ ...bit, width: 1, repeats: false })
  }
  return runs
}

/** Undefined unless every bit is constant. */
export function constantOf(signal: Signal): bigint | undefined {
  let total = 0n
  for (const { source, offset, width, repeats } of signal.toReversed()) {
    if (typeof source !== 'bigint') return undefined
    const bits = source >> BigInt(offset)
    total = (total << BigInt(width)) | BigInt.asUintN(width, repeats ? -(bits & 1n) : bits)
  }
  return total
}
