// Lists of polynomials, as parties send them to be added up.
import type { ByteReader } from '../../runtime/bytes.js'
import type { Frame } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import type { Ring } from '../rlwe/ring.js'
import { polynomialBytes } from '../rlwe/sizes.js'

/** `count` polynomials with `level` rows each. */
export interface Shape {
  readonly level: number
  readonly count: number
}

export const wordsOf = ({ degree }: Ring, { level, count }: Shape): number => count * level * degree
export const bytesOf = ({ parameters }: Ring, { level, count }: Shape): number =>
  count * polynomialBytes(parameters, level)

/** Of a Shamir share, which is one polynomial as the core holds it. */
export const shamirShareBytes = ({ topLevel, degree }: Ring): number => 4 * topLevel * degree

export function packPolynomials(
  frame: Frame,
  ring: Ring,
  shape: Shape,
  words: Pointer,
): Uint8Array {
  const length = bytesOf(ring, shape)
  const out = frame.allocate(length)
  frame.wasm.polynomials_pack(out, frame.use(ring), shape.level, shape.count, words)
  return frame.bytes(out, length).slice()
}

/** Adds the next polynomials of each body to those at `sums`. */
export function addPolynomials(
  ring: Ring,
  shape: Shape,
  sums: Pointer,
  bodies: readonly ByteReader[],
): void {
  for (const each of bodies) {
    const body: ByteReader = each
    const isValid = ring.core.call((frame) => {
      const bytes = frame.copyIn(body.view(bytesOf(ring, shape)))
      return frame.wasm.polynomials_add_packed(
        sums,
        frame.use(ring),
        shape.level,
        shape.count,
        bytes,
      )
    })
    body.expect(isValid === 1, 'a coefficient is out of range')
  }
}

export function unpackSum(
  frame: Frame,
  ring: Ring,
  shape: Shape,
  bodies: readonly ByteReader[],
): Pointer {
  const sums = frame.allocate(4 * wordsOf(ring, shape))
  frame.words(sums, wordsOf(ring, shape)).fill(0)
  addPolynomials(ring, shape, sums, bodies)
  return sums
}

export function packedSum(ring: Ring, shape: Shape, bodies: readonly ByteReader[]): Uint8Array {
  return ring.core.call((frame) =>
    packPolynomials(frame, ring, shape, unpackSum(frame, ring, shape, bodies)),
  )
}
