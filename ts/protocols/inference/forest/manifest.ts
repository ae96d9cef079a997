// What a forest's server tells its clients. The ring is fixed, so it can't weaken their keys.
import { NOISE_LIMIT } from '../../../analysis/bfv-noise.js'
import { bitLengthOf } from '../../../analysis/ring-parameters.js'
import { LEAST_FAILURE_BITS } from '../../../analysis/security.js'
import {
  levelsFor,
  MOST_LEVELS,
  SELECTOR_RING,
  type SelectorPlan,
} from '../../../analysis/selector-plan.js'
import type { Classes, Decision, FloatBits, Transform } from '../../../formats/onnx/trees/forest.js'
import { type ByteReader, type ByteWriter, textOf, utf8 } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { seal, unseal } from '../../../runtime/wire.js'
import { ID_BYTES } from '../../evaluation/messages.js'
import { CODE_KINDS, type Coding, codeBits, isCodable, totalBits } from './codes.js'
import { MAX_SUMS, plainModulusOf, type SumLayout } from './digits.js'

const TRANSFORMS = ['none', 'softmax', 'softmaxZero', 'logistic', 'probit'] as const
/** The first stands for a regressor. */
const RULES = [undefined, 'largest', 'largestScored', 'above'] as const
const MAX_FEATURES = 10_000
/** Bits times digits. Each takes 128 KiB on the server, so these take 1 GiB. */
export const MAX_SELECTOR_DIGITS = 8192

export interface ForestManifest {
  readonly serviceId: Uint8Array
  readonly failureBits: number
  readonly codings: readonly Coding[]
  readonly layout: SumLayout
  readonly sumBits: FloatBits
  readonly transform: Transform
  readonly classes: Classes | null
  readonly selectors: SelectorPlan
}

export function writeForestManifest(core: Core, manifest: ForestManifest): Uint8Array {
  const { codings, layout, selectors } = manifest
  const { gadget, replyBits } = selectors
  return seal(core, 'forest manifest', manifest.serviceId, (body) => {
    body.u16(manifest.failureBits).u8(codings[0].floatBits).u8(manifest.sumBits)
    body.list(codings, ({ kind, exponent, range }) =>
      body.u8(CODE_KINDS.indexOf(kind)).u32(exponent).f64(range[0]).f64(range[1]),
    )
    body.u16(layout.terms).i32Array(Int32Array.from(layout.exponents))
    body.u8(gadget.baseBits).u8(gadget.digits).u16(selectors.bitsPerCiphertext)
    body.u8(replyBits[0]).u8(replyBits[1]).u8(TRANSFORMS.indexOf(manifest.transform))
    writeClasses(body, manifest.classes)
  })
}

function writeClasses(body: ByteWriter, classes: Classes | null): void {
  body.u8(RULES.indexOf(classes?.decision.rule))
  if (!classes) return
  const { decision, labels, labelFirst } = classes
  if (decision.rule === 'above') body.u8(decision.score).f64(decision.bar)
  body.u8(Number(labelFirst)).u8(Number(typeof labels[0] === 'string'))
  body.list<number | string>(labels, (label) =>
    typeof label === 'string' ? body.block(utf8(label)) : body.f64(label),
  )
}

export function readForestManifest(core: Core, bytes: Uint8Array): ForestManifest {
  const envelope = unseal(core, bytes, 'forest manifest')
  const body: ByteReader = envelope.body
  const [failureBits, floatBits, sumBits] = [body.u16(), readFloatBits(body), readFloatBits(body)]
  const codings = body.list((feature): Coding => {
    const [kind, exponent] = [CODE_KINDS[body.u8()], body.u32() | 0]
    const coding = { kind, exponent, floatBits, range: [body.f64(), body.f64()] as const }
    body.expect(
      feature < MAX_FEATURES && kind && isCodable(coding) && codeBits(coding) <= floatBits,
      'a feature is invalid',
    )
    return coding
  })
  const [terms, exponents] = [body.u16(), body.i32Array()]
  body.expect(
    envelope.identity.length === ID_BYTES &&
      failureBits >= LEAST_FAILURE_BITS &&
      Math.min(codings.length, terms, exponents.length) > 0 &&
      exponents.length <= MAX_SUMS &&
      exponents.every((exponent) => Math.abs(exponent) <= 1000),
    'its header is invalid',
  )
  const layout = { terms, exponents: [...exponents] }
  const selectors = readSelectors(body, plainModulusOf(layout), totalBits(codings))
  const transform = TRANSFORMS[body.u8()]
  body.expect(transform !== undefined, 'its transform is unknown')
  const classes = readClasses(body, exponents.length)
  body.end()
  const serviceId = envelope.identity.slice()
  return { serviceId, failureBits, codings, layout, sumBits, transform, classes, selectors }
}

function readFloatBits(body: ByteReader): FloatBits {
  const bits = body.u8()
  body.expect(bits === 32 || bits === 64, 'a float type is unknown')
  return bits
}

function readSelectors(body: ByteReader, plainModulus: number, bits: number): SelectorPlan {
  const [baseBits, digits, bitsPerCiphertext] = [body.u8(), body.u8(), body.u16()]
  const replyBits = [body.u8(), body.u8()] as const
  const skippedBits = bitLengthOf(SELECTOR_RING.primes) - baseBits * digits
  const levels = levelsFor(bitsPerCiphertext * digits)
  body.expect(
    [baseBits, digits, ...replyBits].every((count) => count >= 1 && count < 30) &&
      skippedBits >= 0 &&
      bitsPerCiphertext >= Math.max(1, Math.min(bits, 16)) &&
      levels <= MOST_LEVELS &&
      bits * digits <= MAX_SELECTOR_DIGITS,
    'its parameters are invalid',
  )
  return {
    ring: SELECTOR_RING,
    plainModulus,
    gadget: { baseBits, digits, skippedBits },
    bitsPerCiphertext,
    choices: 0,
    levels,
    // The planner's own bound would tell how deep the trees are.
    noiseBound: NOISE_LIMIT,
    replyBits,
  }
}

function readClasses(body: ByteReader, sums: number): Classes | null {
  const ruleNumber = body.u8()
  body.expect(ruleNumber < RULES.length, 'its rule is unknown')
  const rule = RULES[ruleNumber]
  if (!rule) return null
  const decision: Decision =
    rule === 'above' ? { rule, score: body.u8(), bar: body.f64() } : { rule }
  const [labelFirst, areStrings] = [body.u8() > 0, body.u8() > 0]
  const readLabels = <Label>(read: () => Label): Label[] =>
    body.list((at) => {
      body.expect(at < sums, 'it has too many labels')
      return read()
    })
  const labels = areStrings ? readLabels(() => textOf(body.block())) : readLabels(() => body.f64())
  body.expect(
    sums === labels.length * (rule === 'largestScored' ? 2 : 1) &&
      (decision.rule !== 'above' || (sums === 2 && decision.score < 2)),
    'its classes are invalid',
  )
  return { labels, decision, labelFirst }
}
