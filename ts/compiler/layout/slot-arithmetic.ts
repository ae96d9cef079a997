/** The smallest k >= 0 with 2^k >= count, for count below 2^31. */
export function bitsFor(count: number): number {
  return count <= 1 ? 0 : 32 - Math.clz32(count - 1)
}

/** The powers of two that add up to mask, rising. */
export function powersIn(mask: number): number[] {
  const powers: number[] = []
  for (let rest = mask; rest !== 0; rest &= rest - 1) powers.push(rest & -rest)
  return powers
}

/**
 * The slot that a rotation brings to `slot`, in a vector that repeats with `period`; equally, the
 * composition of two rotations. The row bit takes no carry, and counts only if the period spans two rows.
 */
export function slotSum(slot: number, rotation: number, period: number, rowLength: number): number {
  return (((slot + rotation) & (rowLength - 1)) | ((slot ^ rotation) & rowLength)) & (period - 1)
}

/** The rotation in [0, period) that brings the content of slot `from` to slot `to`. */
export function slotDifference(
  from: number,
  to: number,
  period: number,
  rowLength: number,
): number {
  return (((from - to) & (rowLength - 1)) | ((from ^ to) & rowLength)) & (period - 1)
}
