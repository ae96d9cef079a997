// Runs a compiled program under a joint key. Each party encrypts the whole input, with zeros for
// what others have, and the program runs on the sum.
import type { Executable } from '../../../compiler/executable.js'
import { checkArray, describeType, invalidArgument } from '../../../runtime/arguments.js'
import type { ByteReader } from '../../../runtime/bytes.js'
import type { Resident } from '../../../runtime/core.js'
import { Scheme } from '../../../schemes/bfv/scheme.js'
import { checkSameKey, formatKeyId, readKeyId } from '../../../schemes/keys/key-id.js'
import type { Pair } from '../../../schemes/rlwe/ring.js'
import { type BfvPart, bfvTarget, combineBfv } from '../../../schemes/threshold/bfv-shares.js'
import type { Committee } from '../../../schemes/threshold/committee.js'
import { JointKey, type Target, type Transcript } from '../../../schemes/threshold/joint-key.js'
import { packedSum } from '../../../schemes/threshold/polynomials.js'
import { lanesOf, sumPacked, withSlots } from '../../evaluation/lanes.js'
import type { ExactMode } from '../../evaluation/mode.js'
import { Runner } from '../../evaluation/runner.js'
import { flattenInputs } from '../input-types.js'
import type { Manifest } from '../manifest.js'
import { shapeOutput } from '../outputs.js'
import type { Output } from '../types.js'
import type { JointProgramKeys, JointResult } from './types.js'

const evaluated = new WeakMap<JointResult, { readonly parts: BfvPart[]; readonly target: Target }>()

function open(result: JointResult) {
  const found = evaluated.get(result)
  if (found) return found
  throw invalidArgument(`Expected what evaluate gave in this thread, not ${describeType(result)}.`)
}

export const targetOf = (result: JointResult): Target => open(result).target

export function jointKeysOf(
  committee: Committee,
  manifest: Manifest,
  executable: Executable,
  transcript: Transcript,
): JointProgramKeys {
  const { ring } = committee
  const { key, switching } = JointKey.assemble(committee, transcript)
  const { packed, keyElements } = manifest
  const { inputs, outputs, inputMap } = packed
  const schemes = (packed as ExactMode).plainModuli.map(
    (modulus) => new Scheme(ring, modulus, 'slots'),
  )
  const runners = lanesOf(ring, packed).map(
    (lane) => new Runner(ring, lane, executable, keyElements, 0),
  )
  const keys = {
    switching: keyElements.map((element) => switching.get(element) as Resident),
    publicKey: undefined,
  }
  const keyId = formatKeyId(key.id)

  const runLane = (lane: number, bodies: readonly ByteReader[]): BfvPart[] =>
    ring.core.call((frame) => {
      const sum = packedSum(ring, { level: inputs.level, count: 2 * inputs.count }, bodies)
      // All parties must get the same ciphertexts, so the run's masks are public. Each adds its own.
      const out = runners[lane].run(frame, sum, keys, frame.copyIn(committee.hash('run')))
      const length = 2 * outputs.level * ring.degree
      return Array.from({ length: outputs.count }, (_, at) => ({
        scheme: schemes[lane],
        pair: { level: outputs.level, words: frame.words(out + 4 * at * length, length).slice() },
      }))
    })

  return {
    keyId,
    encrypt(given) {
      const own = manifest.inputs.filter(({ name }) => Object.hasOwn(given ?? {}, name))
      const ownValues = flattenInputs(given, own.length > 0 ? own : manifest.inputs).values()
      const values = manifest.inputs.flatMap((input) =>
        Array.from({ length: input.length ?? 1 }, () =>
          own.includes(input) ? (ownValues.next().value ?? 0) : 0,
        ),
      )
      const publicKey = ring.truncate(key.publicPair, inputs.level)
      return committee.write('program input', 0, (body) => {
        body.bytes(key.id).i32Array(Int32Array.from(own, (input) => manifest.inputs.indexOf(input)))
        for (const scheme of schemes) {
          for (const map of inputMap) {
            const valueAt = (slot: number) => (map[slot] < 0 ? 0 : values[map[slot]])
            body.bytes(
              ring.pack(
                withSlots(scheme, valueAt, (words) => scheme.encryptWithPublic(words, publicKey)),
              ),
            )
          }
        }
      })
    },
    evaluate(encrypted) {
      const bodies = Array.from(
        checkArray(encrypted, 'The encrypted inputs'),
        (bytes) => committee.read('program input', bytes).body,
      )
      if (bodies.length > committee.parties)
        throw invalidArgument(
          `At most ${committee.parties} messages may hold inputs. Encrypt each party's together.`,
        )
      const given = bodies.flatMap((body) => {
        checkSameKey('an input and the joint key', readKeyId(body), key.id)
        return [...body.i32Array()]
      })
      manifest.inputs.forEach(({ name }, input) => {
        const count = given.filter((each) => each === input).length
        if (count !== 1)
          throw invalidArgument(
            `The input "${name}" ${count ? 'was given more than once' : 'is missing'}.`,
          )
      })
      const parts = schemes.flatMap((_, lane) => runLane(lane, bodies))
      for (const body of bodies) body.end()
      const result = Object.freeze({ keyId })
      const target = bfvTarget(key.id, parts, (shares, seed) =>
        maskShares(committee, schemes, packed.outputMap, shares, seed),
      )
      evaluated.set(result, { parts, target })
      return result
    },
    combine<Form extends Output>(result: JointResult, shares: readonly Uint8Array[]) {
      const { parts, target } = open(result)
      const slots = combineBfv(key, target.keyId, parts, shares)
      const lanes = schemes.map((_, lane) =>
        slots.slice(lane * outputs.count, (lane + 1) * outputs.count),
      )
      return shapeOutput(sumPacked(manifest, lanes), manifest) as Form
    },
  }
}

/** Adds secret shares of zero, so that the slots show the outputs and no partial sums. */
function maskShares(
  committee: Committee,
  schemes: readonly Scheme[],
  outputMap: readonly Int32Array[],
  shares: readonly Pair[],
  seed: Uint8Array,
): Pair[] {
  const { core, degree } = committee.ring
  const groups = Int32Array.from(outputMap.flatMap((map) => [...map]))
  return schemes.flatMap((scheme, lane) => {
    const masks = core.call((frame) => {
      const out = frame.allocate(groups.byteLength, 'secret')
      const own = frame.copyIn(committee.hash('lane', seed, lane), 'secret')
      frame.wasm.shares_of_zero(out, frame.copyIn(groups), groups.length, scheme.plainModulus, own)
      return frame.words(out, groups.length).slice()
    })
    const masked = outputMap.map((_, at) =>
      scheme.addPlain(
        shares[lane * outputMap.length + at],
        masks.subarray(at * degree, (at + 1) * degree),
      ),
    )
    masks.fill(0)
    return masked
  })
}
