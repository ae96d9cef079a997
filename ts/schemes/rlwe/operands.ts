// What the evaluators of every ring scheme take in the clear.

/** Numbers or bigints, in a plain or typed array. Places after the last hold zero. */
export type Values = ArrayLike<number | bigint>

export function isScalar(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint'
}

/** Up to a power of two. Predictions travel in the clear, and must not spell out an operand. */
export function coarseBound(magnitude: number): number {
  const bound = 2 ** Math.ceil(Math.log2(magnitude))
  return bound < magnitude ? 2 * bound : bound
}
