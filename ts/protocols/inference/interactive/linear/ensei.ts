// Convolution in the frequency domain, after chapter 6 of Song Bian's thesis. Each party transforms
// its own share, so the server only multiplies slots. docs/linear-layers.md lists the departures.
import { type FloodedPlan, PLAIN_RINGS, REQUEST_NOISE } from '../../../../analysis/flooded-plan.js'
import { ByteWriter } from '../../../../runtime/bytes.js'
import { spanOf } from '../../../../runtime/convolution.js'
import type { Resident } from '../../../../runtime/core.js'
import type { Pair, Ring } from '../../../../schemes/rlwe/ring.js'
import { FloodedScheme } from '../../../../schemes/two-party/flooded.js'
import { joinWords, secretIn, type Words, wordsAt } from '../../../../schemes/two-party/words.js'
import { cheapest, gridWorkOf, slotWorkOf } from './cost.js'
import type { LinearMethod, LinearPlan, LinearTask } from './method.js'
import { ProductSums, planSlots, slotPrimeFor } from './slots.js'
import { type Block, cutOf, oddFactorOf, Spectra } from './spectra.js'
import { evenParts } from './tiling.js'

export const enseiMethod: LinearMethod = (task) => {
  const best = cheapest(candidates(task))
  return best && { ...best, keyElements: [], ...stepsOf(best.spectra, best.flooded) }
}

function* candidates({ shape, bits }: LinearTask) {
  const [down, across] = [cutOf(shape.rows), cutOf(shape.columns)]
  if (!down || !across) return
  for (const ring of PLAIN_RINGS) {
    const prime = slotPrimeFor(bits, ring.degree, oddFactorOf(down, across))
    const spectraOf = (block: Block) => new Spectra(shape, down, across, block, ring.degree)
    for (const block of blocksOf(spectraOf({ inputs: 1, outputs: 1 }))) {
      const spectra = spectraOf(block)
      const { sheets, inputBlocks, outputBlocks, area, depth, kernels } = spectra
      const [requests, replies] = [inputBlocks * sheets, outputBlocks * sheets]
      const plan = planSlots(ring, prime, {
        replies,
        terms: inputBlocks,
        inputNoise: REQUEST_NOISE,
      })
      if (!plan) continue
      const shareGrids =
        2 * (depth / area) * (inputBlocks * block.inputs + outputBlocks * block.outputs)
      const work =
        slotWorkOf(plan.flooded, requests, replies * inputBlocks, replies) +
        gridWorkOf(down.length, across.length, shareGrids, inputBlocks * outputBlocks * kernels)
      yield { ...plan, spectra, requests, replies, work }
    }
  }
}

/** Those that fill the sheets that single channels take, or one sheet more. */
function* blocksOf({
  sheets,
  degree,
  depth,
  inputBlocks,
  outputBlocks,
}: Spectra): Generator<Block> {
  for (const slots of [sheets * degree, (sheets + 1) * degree]) {
    for (const inputs of evenParts(inputBlocks)) {
      const room = Math.floor(slots / (depth * inputs))
      if (room > 0)
        yield { inputs, outputs: Math.ceil(outputBlocks / Math.ceil(outputBlocks / room)) }
    }
  }
}

function stepsOf(
  spectra: Spectra,
  flooded: FloodedPlan,
): Pick<LinearPlan, 'encrypt' | 'respond' | 'decrypt'> {
  const { down, across, area, sheets, degree, block, inputBlocks, outputBlocks } = spectra
  const schemeOn = (ring: Ring) => new FloodedScheme(ring, flooded, 'slots')
  const transform: Resident = {
    bytes: 16 * (down.length + across.length),
    create: ({ wasm }) =>
      wasm.grid_transform_create(flooded.plainModulus, down.length, across.length),
  }
  const transformed = (
    { math }: FloodedScheme,
    grids: Words,
    direction: 'forward' | 'inverse',
  ): Words =>
    math.core.call((frame) => {
      const [copy, count, handle] = [
        secretIn(frame, grids),
        grids.length / area,
        frame.use(transform),
      ]
      if (direction === 'forward') frame.wasm.grids_forward(copy, count, handle, down.length)
      else frame.wasm.grids_inverse(copy, count, handle)
      return wordsAt(frame, copy, grids.length)
    })
  /** By block, and then by sheet. Each output channel of a block has its own copy of the inputs. */
  const mapInputs = <Result>(
    scheme: FloodedScheme,
    share: Words,
    use: (slots: Words) => Result,
  ): Result[][] =>
    Array.from({ length: inputBlocks }, (_, inputBlock) => {
      const frequencies = transformed(
        scheme,
        scheme.math.gather(share, spectra.inputPlaces(inputBlock)),
        'forward',
      )
      const slots = new BigInt64Array(sheets * degree)
      for (let copy = 0; copy < block.outputs; copy++)
        slots.set(frequencies, copy * frequencies.length)
      return Array.from({ length: sheets }, (_, sheet) =>
        use(slots.subarray(sheet * degree, (sheet + 1) * degree)),
      )
    })
  /** `sheetsOf` gives a party's shares of an output block's slots. */
  const outputOf = (scheme: FloodedScheme, sheetsOf: (outputBlock: number) => Words[]): Words => {
    const sums = spectra.channelSums()
    const grids = Array.from({ length: outputBlocks }, (_, outputBlock) =>
      transformed(
        scheme,
        scheme.math.mix(joinWords(sheetsOf(outputBlock)), sums, flooded.plainModulus),
        'inverse',
      ),
    )
    return scheme.math.gather(joinWords(grids), spectra.outputPlaces())
  }
  return {
    encrypt(share, secret) {
      const [scheme, request] = [schemeOn(secret.ring), new ByteWriter()]
      mapInputs(scheme, share, (slots) => request.bytes(scheme.encrypt(slots, secret)))
      return request.finish()
    },
    respond(request, share, weights, { ring, publicKey }) {
      const [scheme, replies] = [schemeOn(ring), new ByteWriter()]
      const inputs = mapInputs(scheme, share, (own) => scheme.readRequest(request, own))
      const split = (sum: Pair): Words => {
        const { reply, own } = scheme.share(sum, publicKey)
        replies.bytes(reply)
        return own
      }
      const shares = sumProducts(scheme, spectra, transform, inputs, weights, split)
      return {
        reply: replies.finish(),
        share: outputOf(scheme, (outputBlock) => shares[outputBlock]),
      }
    },
    decrypt(reply, secret) {
      const scheme = schemeOn(secret.ring)
      return outputOf(scheme, () =>
        Array.from({ length: sheets }, () => scheme.decrypt(reply, secret)),
      )
    },
  }
}

/** Gives `use` each reply's sum, by output block and then by sheet. */
function sumProducts(
  { bfv }: FloodedScheme,
  spectra: Spectra,
  transform: Resident,
  inputs: readonly Pair[][],
  weights: Int32Array,
  use: (sum: Pair) => Words,
): Words[][] {
  const { degree, kernels } = spectra
  const size = kernels * spectra.area
  return bfv.ring.core.call((frame) => {
    const { wasm } = frame
    const held = inputs.map((sheets) => sheets.map((pair) => frame.copyIn(pair.words, 'secret')))
    const sums = new ProductSums(frame, bfv, spectra.sheets)
    const places = frame.copyIn(spectra.kernelPlaces())
    const [taps, frequencies, slots] = [size, size, degree].map((count) =>
      frame.allocate(8 * count, 'secret'),
    )
    return Array.from({ length: spectra.outputBlocks }, (_, outputBlock) => {
      for (const [inputBlock, sheets] of held.entries()) {
        spectra.writeKernels(frame.doubles(taps, size), weights, outputBlock, inputBlock)
        wasm.shares_from_doubles(frequencies, size, taps)
        wasm.grids_forward(
          frequencies,
          kernels,
          frame.use(transform),
          spanOf(spectra.shape.rows, 1),
        )
        for (const [sheet, input] of sheets.entries()) {
          wasm.shares_gather(slots, degree, frequencies, places + 4 * sheet * degree)
          wasm.shares_to_limbs(sums.factor, degree, slots)
          sums.add(sheet, input)
        }
      }
      return sums.drain(use)
    })
  })
}
