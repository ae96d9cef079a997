// The non-linear steps, on numbers in two's complement. Carries ripple, which takes the fewest AND
// gates and so the fewest bytes, and an exchange for each bit.
import { type Circuit, Netlist, ZERO } from './netlist.js'

export interface Narrowing {
  /** The addends' bits. Their sum fits as many. */
  readonly width: number
  /** The lowest bits of the sum are dropped, and these many of the rest kept. */
  readonly shift: number
  readonly bits: number
  /** Negative sums become zero. */
  readonly rectifies: boolean
}

/** From two addends to the kept bits of their sum, and a flag that is set if it doesn't fit them. */
export function narrowingCircuit({ width, shift, bits, rectifies }: Narrowing): Circuit {
  const net = new Netlist()
  const [x, y] = [net.input(width), net.input(width)]
  let carry = ZERO
  const sum = x.map((_, bit) => {
    const digit = net.xor(net.xor(x[bit], y[bit]), carry)
    if (bit < width - 1) carry = net.carry(x[bit], y[bit], carry)
    return digit
  })
  const sign = sum[width - 1]
  const magnitude = Array.from({ length: bits - 1 }, (_, bit) => sum[shift + bit] ?? sign)
  const excess = sum.slice(shift + bits - 1, -1)
  if (!rectifies) {
    return net.finish([...magnitude, sign], [net.any(excess.map((bit) => net.xor(bit, sign)))])
  }
  const isKept = net.not(sign)
  return net.finish(
    magnitude.map((bit) => net.and(bit, isKept)),
    [net.and(net.any(excess), isKept)],
  )
}

/** The greater or the lesser of two numbers. */
export function extremeCircuit(
  bits: number,
  isSigned: boolean,
  wanted: 'greater' | 'lesser',
): Circuit {
  const net = new Netlist()
  const [x, y] = [net.input(bits), net.input(bits)]
  // x + ~y carries exactly if x > y. A sign bit counts the other way.
  const isGreater = x.reduce((carry, _, bit) => {
    const [plus, minus] = isSigned && bit === bits - 1 ? [y, x] : [x, y]
    return net.carry(plus[bit], net.not(minus[bit]), carry)
  }, ZERO)
  const other = wanted === 'greater' ? y : x
  return net.finish(other.map((bit, at) => net.xor(bit, net.and(isGreater, net.xor(x[at], y[at])))))
}

/** Whether any bit of two 64-bit words is set. */
export function anyBitCircuit(): Circuit {
  const net = new Netlist()
  return net.finish([net.any([...net.input(64), ...net.input(64)])])
}

/** A number, or zero if a flag is set. */
export function withholdingCircuit(bits: number): Circuit {
  const net = new Netlist()
  const [x, [flag]] = [net.input(bits), net.input(1)]
  const isShown = net.not(flag)
  return net.finish(x.map((bit) => net.and(bit, isShown)))
}
