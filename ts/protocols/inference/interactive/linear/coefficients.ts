// A polynomial product is a convolution already, so this needs no slots and no rotations.
import { PLAIN_RINGS, planFlooded, REQUEST_NOISE } from '../../../../analysis/flooded-plan.js'
import { joinWords } from '../../../../schemes/two-party/words.js'
import { cheapest, workOf } from './cost.js'
import type { LinearMethod, LinearTask } from './method.js'
import { type Arrangement, stepsOf } from './steps.js'
import { Tiling, tilesOf } from './tiling.js'

export const coefficientMethod: LinearMethod = (task) => {
  const best = cheapest(candidates(task))
  return best && { ...best, keyElements: [], ...stepsOf(best, arrangementOf(best.tiling)) }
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

/** A request goes by patch and then by input block, and a reply by output block and then by patch. */
function arrangementOf(tiling: Tiling): Arrangement {
  const { patches, inputBlocks, outputBlocks } = tiling
  return {
    encoding: 'coefficients',
    *inputsOf({ math }, share) {
      for (let patch = 0; patch < patches; patch++)
        for (let block = 0; block < inputBlocks; block++)
          yield math.gather(share, tiling.inputPlaces(patch, block))
    },
    multiply: ({ bfv: { ring } }, { inputs, weights }, use) =>
      ring.core.call((frame) => {
        const [{ wasm }, { degree, topLevel }, handle] = [frame, ring, frame.use(ring)]
        const words = 2 * topLevel * degree
        const held = Array.from(inputs, (pair) => frame.copyIn(pair.words, 'secret'))
        const [sum, product] = [0, 1].map(() => frame.allocate(4 * words, 'secret'))
        const plaintext = frame.allocate(4 * degree, 'secret')
        for (let outputBlock = 0; outputBlock < outputBlocks; outputBlock++) {
          const [first, end] = tiling.blocksFor(outputBlock)
          for (let patch = 0; patch < patches; patch++) {
            frame.words(sum, words).fill(0)
            for (let block = first; block < end; block++) {
              const input = held[patch * inputBlocks + block]
              tiling.writeWeights(frame.words(plaintext, degree), weights, outputBlock, block)
              wasm.ciphertext_multiply_plain(product, handle, topLevel, input, plaintext, 1)
              wasm.ciphertext_add(sum, handle, topLevel, product, 0)
            }
            use({ level: topLevel, words: frame.words(sum, words).slice() })
          }
        }
      }),
    outputOf: ({ math }, shares) => math.gather(joinWords(shares), tiling.outputPlaces()),
  }
}
