// Convolution in the frequency domain, after chapter 6 of Song Bian's thesis. Each party transforms
// its own share, so the server only multiplies slots. docs/linear-layers.md lists the departures.
import { PLAIN_RINGS, REQUEST_NOISE } from '../../../../analysis/flooded-plan.js'
import { spanOf } from '../../../../runtime/convolution.js'
import type { Resident } from '../../../../runtime/core.js'
import type { FloodedScheme } from '../../../../schemes/two-party/flooded.js'
import { joinWords, secretIn, type Words, wordsAt } from '../../../../schemes/two-party/words.js'
import { cheapest, gridWorkOf, slotWorkOf } from './cost.js'
import type { LinearMethod, LinearTask } from './method.js'
import { ProductSums, planSlots, slotPrimeFor } from './slots.js'
import { type Block, cutOf, oddFactorOf, Spectra } from './spectra.js'
import { type Arrangement, stepsOf } from './steps.js'
import { evenParts } from './tiling.js'

export const enseiMethod: LinearMethod = (task) => {
  const best = cheapest(candidates(task))
  return (
    best && {
      ...best,
      keyElements: [],
      ...stepsOf(best, arrangementOf(best.spectra, best.flooded.plainModulus)),
    }
  )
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

/** Requests and replies go by block, and then by sheet. */
function arrangementOf(spectra: Spectra, prime: number): Arrangement {
  const { down, across, area, sheets, degree, block, kernels, inputBlocks, outputBlocks } = spectra
  const transform: Resident = {
    bytes: 16 * (down.length + across.length),
    create: ({ wasm }) => wasm.grid_transform_create(prime, down.length, across.length),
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
  return {
    encoding: 'slots',
    *inputsOf(scheme, share) {
      for (let inputBlock = 0; inputBlock < inputBlocks; inputBlock++) {
        const grids = scheme.math.gather(share, spectra.inputPlaces(inputBlock))
        const frequencies = transformed(scheme, grids, 'forward')
        const slots = new BigInt64Array(sheets * degree)
        // Each output channel of a block has its own copy of the inputs.
        for (let copy = 0; copy < block.outputs; copy++)
          slots.set(frequencies, copy * frequencies.length)
        for (let sheet = 0; sheet < sheets; sheet++)
          yield slots.subarray(sheet * degree, (sheet + 1) * degree)
      }
    },
    multiply: ({ bfv }, { inputs, weights }, use) =>
      bfv.ring.core.call((frame) => {
        const [{ wasm }, size, kernelRows] = [frame, kernels * area, spanOf(spectra.shape.rows, 1)]
        const held = Array.from(inputs, (pair) => frame.copyIn(pair.words, 'secret'))
        const sums = new ProductSums(frame, bfv, sheets)
        const places = frame.copyIn(spectra.kernelPlaces())
        const [taps, frequencies, slots] = [size, size, degree].map((count) =>
          frame.allocate(8 * count, 'secret'),
        )
        for (let outputBlock = 0; outputBlock < outputBlocks; outputBlock++) {
          for (let inputBlock = 0; inputBlock < inputBlocks; inputBlock++) {
            spectra.writeKernels(frame.doubles(taps, size), weights, outputBlock, inputBlock)
            wasm.shares_from_doubles(frequencies, size, taps)
            wasm.grids_forward(frequencies, kernels, frame.use(transform), kernelRows)
            for (let sheet = 0; sheet < sheets; sheet++) {
              wasm.shares_gather(slots, degree, frequencies, places + 4 * sheet * degree)
              wasm.shares_to_limbs(sums.factor, degree, slots)
              sums.add(sheet, held[inputBlock * sheets + sheet])
            }
          }
          sums.drain(use)
        }
      }),
    outputOf(scheme, shares) {
      const sums = spectra.channelSums()
      const grids = Array.from({ length: outputBlocks }, (_, at) => {
        const slots = joinWords(shares.slice(at * sheets, (at + 1) * sheets))
        return transformed(scheme, scheme.math.mix(slots, sums, prime), 'inverse')
      })
      return scheme.math.gather(joinWords(grids), spectra.outputPlaces())
    },
  }
}
