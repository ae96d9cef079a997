// Coefficients as rows of signed words, of which row k has the place value 2^(30 k).
import { big, range, sum } from './integers.js'

export const limbCountFor = (plainModulus: number) => (plainModulus < 2 ** 30 ? 1 : 2)

export function toLimbs(values: readonly number[], count: number): Int32Array {
  const limb = (value: bigint, k: number) => {
    const shifted = value >> BigInt(30 * k)
    return Number(k === count - 1 ? shifted : BigInt.asUintN(30, shifted))
  }
  return Int32Array.from(range(count).flatMap((k) => big(values).map((value) => limb(value, k))))
}

export function fromLimbs(limbs: Int32Array, degree: number): bigint[] {
  const rows = range(limbs.length / degree)
  return range(degree).map((i) =>
    sum(rows.map((k) => BigInt(limbs[k * degree + i]) << BigInt(30 * k))),
  )
}
