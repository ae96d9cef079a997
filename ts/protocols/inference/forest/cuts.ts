// Traces each threshold back to the input, and finds the shortest codes that keep all of them.
import type { Branch, FloatBits, ImportedForest } from '../../../formats/onnx/trees/forest.js'
import { type Coding, codeBits, codeOf, floatOf, isCodable, keyOf } from './codes.js'

/** A grid tells clients something about the thresholds, so it must save this many bits. */
const LEAST_SAVING = 8

const HOLDS: Record<Branch['comparison'], (value: number, threshold: number) => boolean> = {
  LEQ: (value, threshold) => value <= threshold,
  LT: (value, threshold) => value < threshold,
  GTE: (value, threshold) => value >= threshold,
  GT: (value, threshold) => value > threshold,
  EQ: (value, threshold) => value === threshold,
  NEQ: (value, threshold) => value !== threshold,
}

/** A branch's answer at the least input, and the rising inputs at which it changes: at most two. */
export function cutsOf(
  { inputBits, prepare }: ImportedForest,
  { feature, comparison, threshold }: Branch,
  range: Coding['range'],
): { startsTrue: boolean; cuts: number[] } {
  const [least, greatest] = range.map((end) => keyOf(inputBits, end))
  const holds = (test: Branch['comparison'], key: bigint): boolean =>
    HOLDS[test](prepare(feature, floatOf(inputBits, key)), threshold)
  // Unlike equality, an inequality changes at most once.
  const tests =
    comparison === 'EQ' || comparison === 'NEQ' ? (['LT', 'LEQ'] as const) : [comparison]
  const keys = tests.flatMap(
    (test) => firstChange((key) => holds(test, key), least, greatest) ?? [],
  )
  const cuts = keys[0] === keys[1] ? [] : keys.map((key) => floatOf(inputBits, key))
  return { startsTrue: holds(comparison, least), cuts: cuts.sort((x, y) => x - y) }
}

function firstChange(
  test: (key: bigint) => boolean,
  least: bigint,
  greatest: bigint,
): bigint | undefined {
  const atFirst = test(least)
  if (test(greatest) === atFirst) return undefined
  let [before, after] = [least, greatest]
  while (after - before > 1n) {
    const middle = (before + after) >> 1n
    if (test(middle) === atFirst) before = middle
    else after = middle
  }
  return after
}

/** Each cut gets a greater code than the float before it. */
export function chooseCoding(
  floatBits: FloatBits,
  range: Coding['range'],
  cuts: readonly number[],
): Coding {
  const keyed: Coding = { kind: 'key', exponent: 0, floatBits, range }
  if (cuts.length === 0) return { ...keyed, kind: 'unused' }
  const keeps = (coding: Coding, cut: number): boolean =>
    codeOf(coding, floatOf(floatBits, keyOf(floatBits, cut) - 1n)) < codeOf(coding, cut)
  const mostBits = codeBits(keyed) - LEAST_SAVING
  for (let exponent = Math.ceil(Math.log2(Math.max(...range.map(Math.abs)))); ; exponent--) {
    for (const kind of ['up', 'down', 'both'] as const) {
      const coding = { ...keyed, kind, exponent }
      if (!isCodable(coding) || codeBits(coding) > mostBits) return keyed
      if (cuts.every((cut) => keeps(coding, cut))) return coding
    }
  }
}
