// Compiled trees: their bytes, and their evaluation in the clear and on encrypted bits.
import type { ByteReader, ByteWriter } from '../../../runtime/bytes.js'
import type { Register, Selector, SelectorCircuit } from '../../../schemes/gsw/selector-circuit.js'
import { type Coding, codeBits, codeOf, lowestBit, roundTo } from './codes.js'
import { coefficientsOf, type Leaf, VALUE_BITS } from './digits.js'
import type { ForestManifest } from './manifest.js'

const MAX_DEPTH = 256

/** Leads to `inside` from the first cut on, and up to but excluding the second, if there is one. */
export interface Split {
  readonly feature: number
  readonly cuts: readonly number[]
  readonly outside: Node
  readonly inside: Node
}

export type Node = Split | Leaf

export function writeNode(body: ByteWriter, node: Node): void {
  body.f64Array(Float64Array.from('cuts' in node ? node.cuts : []))
  if ('cuts' in node) {
    writeNode(body.u16(node.feature), node.outside)
    writeNode(body, node.inside)
  } else body.i32Array(node.sums).f64Array(node.units)
}

export function readNode(body: ByteReader, manifest: ForestManifest, depth = 0): Node {
  const cuts = body.f64Array()
  if (cuts.length === 0) {
    const [sums, units] = [body.i32Array(), body.f64Array()]
    body.expect(
      sums.length === units.length &&
        sums.every((sum) => sum >= 0 && sum < manifest.layout.exponents.length) &&
        units.every((value) => Number.isInteger(value) && Math.abs(value) < 2 ** VALUE_BITS),
      'a leaf is invalid',
    )
    return { sums, units }
  }
  const feature = body.u16()
  const coding = manifest.codings[feature]
  body.expect(
    depth < MAX_DEPTH && cuts.length <= 2 && coding && cuts.every((cut) => divides(coding, cut)),
    'a branch is invalid',
  )
  const [outside, inside] = [0, 1].map(() => readNode(body, manifest, depth + 1))
  return { feature, cuts: [...cuts], outside, inside }
}

function divides(coding: Coding, cut: number): boolean {
  const [least, greatest] = coding.range.map((end) => roundTo(coding.floatBits, end))
  return cut > least && cut <= greatest && codeOf(coding, cut) > 0n
}

/** The selections that a tree takes: all of them, and the most on one path. */
export function selectionsOf(
  node: Node,
  codings: readonly Coding[],
): { all: number; path: number } {
  if (!('cuts' in node)) return { all: 0, path: 0 }
  const coding = codings[node.feature]
  const own = node.cuts.reduce(
    (count, cut) => count + codeBits(coding) - lowestBit(codeOf(coding, cut)),
    0,
  )
  const [x, y] = [selectionsOf(node.outside, codings), selectionsOf(node.inside, codings)]
  return { all: own + x.all + y.all, path: own + Math.max(x.path, y.path) }
}

/** The coefficients that a reply would hold. */
export function sumInClear(
  { codings, layout }: ForestManifest,
  trees: readonly Node[],
  input: Float64Array,
): Int32Array {
  const codes = codings.map((coding, feature) => codeOf(coding, input[feature]))
  const reach = (node: Node): Leaf => {
    if (!('cuts' in node)) return node
    const { feature, cuts } = node
    const passed = cuts.filter((cut) => codes[feature] >= codeOf(codings[feature], cut))
    return reach(passed.length === 1 ? node.inside : node.outside)
  }
  return trees
    .map((tree) => coefficientsOf(layout, reach(tree)))
    .reduce((total, leaf) => total.map((value, at) => value + leaf[at]))
}

/** `bits` are in the order of `bitsOf`. */
export function sumEncrypted(
  circuit: SelectorCircuit,
  { codings, layout }: ForestManifest,
  trees: readonly Node[],
  bits: readonly Selector[],
): Register {
  const unread = [...bits]
  const bitsByFeature = codings.map((coding) => unread.splice(0, codeBits(coding)))
  const registersByDepth: [Register, Register][] = []

  /** The highest bit that differs from the cut's decides, so each bit overrules the lower ones. */
  const compare = (
    out: Register,
    feature: number,
    cut: number,
    below: Register,
    from: Register,
  ) => {
    const [code, own] = [codeOf(codings[feature], cut), bitsByFeature[feature]]
    let ifEqual = from
    for (let place = lowestBit(code); place < own.length; place++) {
      if ((code >> BigInt(place)) & 1n) circuit.select(out, own[place], below, ifEqual)
      else circuit.select(out, own[place], ifEqual, from)
      ifEqual = out
    }
  }
  const evaluate = (out: Register, node: Node, depth: number): Register => {
    if (!('cuts' in node)) return circuit.assign(out, coefficientsOf(layout, node))
    registersByDepth[depth] ??= [circuit.register(), circuit.register()]
    const outside = evaluate(registersByDepth[depth][0], node.outside, depth + 1)
    const inside = evaluate(registersByDepth[depth][1], node.inside, depth + 1)
    if (node.cuts.length === 2) {
      compare(out, node.feature, node.cuts[1], inside, outside)
      circuit.copy(inside, out)
    }
    compare(out, node.feature, node.cuts[0], outside, inside)
    return out
  }
  const [total, leaf] = [circuit.register(), circuit.register()]
  for (const tree of trees) circuit.add(total, evaluate(leaf, tree, 0))
  return total
}
