// A polynomial product is a convolution already, so this needs no slots and no rotations.
import {
  type FloodedPlan,
  PLAIN_RINGS,
  planFlooded,
  REQUEST_NOISE,
} from '../../../../analysis/flooded-plan.js'
import { ByteWriter } from '../../../../runtime/bytes.js'
import type { Pair, Ring } from '../../../../schemes/rlwe/ring.js'
import { FloodedScheme } from '../../../../schemes/two-party/flooded.js'
import { joinWords, type Words } from '../../../../schemes/two-party/words.js'
import { cheapest, workOf } from './cost.js'
import type { LinearMethod, LinearPlan, LinearTask } from './method.js'
import { Tiling, tilesOf } from './tiling.js'

export const coefficientMethod: LinearMethod = (task) => {
  const best = cheapest(candidates(task))
  return best && { ...best, keyElements: [], ...stepsOf(best.tiling, best.flooded) }
}

function* candidates({ shape, bits, gainBits }: LinearTask) {
  for (const ring of PLAIN_RINGS) {
    for (const tile of tilesOf(shape, ring.degree)) {
      const tiling = new Tiling(shape, tile, ring.degree)
      const [requests, replies] = [
        tiling.inputBlocks * tiling.patches,
        tiling.outputBlocks * tiling.patches,
      ]
      // Every weight of the block's output channels meets one coefficient of noise.
      const noiseBound = REQUEST_NOISE * tile.outputChannels * 2 ** gainBits
      const flooded = planFlooded(ring, 2 ** (bits + 1), noiseBound, replies)
      const [first, end] = tiling.blocksFor(0)
      const work = workOf(ring, requests, replies * (end - first), replies)
      if (flooded) yield { tiling, flooded, requests, replies, work }
    }
  }
}

function stepsOf(
  tiling: Tiling,
  flooded: FloodedPlan,
): Pick<LinearPlan, 'encrypt' | 'respond' | 'decrypt'> {
  const { patches, inputBlocks, outputBlocks } = tiling
  const schemeOn = (ring: Ring) => new FloodedScheme(ring, flooded, 'coefficients')
  /** By patch, and then by block. */
  const mapInputs = <Result>(
    { math }: FloodedScheme,
    share: Words,
    use: (values: Words) => Result,
  ): Result[][] =>
    Array.from({ length: patches }, (_, patch) =>
      Array.from({ length: inputBlocks }, (_, block) =>
        use(math.gather(share, tiling.inputPlaces(patch, block))),
      ),
    )
  return {
    encrypt(share, secret) {
      const [scheme, request] = [schemeOn(secret.ring), new ByteWriter()]
      mapInputs(scheme, share, (values) => request.bytes(scheme.encrypt(values, secret)))
      return request.finish()
    },
    respond(request, share, weights, { ring, publicKey }) {
      const [scheme, replies] = [schemeOn(ring), new ByteWriter()]
      const inputs = mapInputs(scheme, share, (own) => scheme.readRequest(request, own))
      const shares = sumProducts(ring, tiling, inputs, weights, (sum) => {
        const { reply, own } = scheme.share(sum, publicKey)
        replies.bytes(reply)
        return own
      })
      return {
        reply: replies.finish(),
        share: scheme.math.gather(joinWords(shares), tiling.outputPlaces()),
      }
    },
    decrypt(reply, secret) {
      const scheme = schemeOn(secret.ring)
      const parts = Array.from({ length: outputBlocks * patches }, () =>
        scheme.decrypt(reply, secret),
      )
      return scheme.math.gather(joinWords(parts), tiling.outputPlaces())
    },
  }
}

/** Gives `use` each reply's sum in turn. The inputs are copied into the core once. */
function sumProducts(
  ring: Ring,
  tiling: Tiling,
  inputs: readonly Pair[][],
  weights: Int32Array,
  use: (sum: Pair) => Words,
): Words[] {
  const { degree, topLevel } = ring
  const words = 2 * topLevel * degree
  return ring.core.call((frame) => {
    const { wasm } = frame
    const handle = frame.use(ring)
    const held = inputs.map((blocks) => blocks.map((pair) => frame.copyIn(pair.words, 'secret')))
    const [sum, product] = [0, 1].map(() => frame.allocate(4 * words, 'secret'))
    const plaintext = frame.allocate(4 * degree, 'secret')
    return Array.from({ length: tiling.outputBlocks }, (_, outputBlock) =>
      held.map((blocks) => {
        const [first, end] = tiling.blocksFor(outputBlock)
        frame.words(sum, words).fill(0)
        for (let block = first; block < end; block++) {
          tiling.writeWeights(frame.words(plaintext, degree), weights, outputBlock, block)
          wasm.ciphertext_multiply_plain(product, handle, topLevel, blocks[block], plaintext, 1)
          wasm.ciphertext_add(sum, handle, topLevel, product, 0)
        }
        return use({ level: topLevel, words: frame.words(sum, words).slice() })
      }),
    ).flat()
  })
}
