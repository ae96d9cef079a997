// Lays an integer graph out in both ways, at the lowest degree where the packed one fits.
import type { RingParameters } from '../../analysis/ring-parameters.js'
import { DEGREES } from '../../analysis/security.js'
import type { Graph } from '../../compiler/graph.js'
import { packGraph, spreadGraph } from '../../compiler/layout/index.js'
import {
  planOnRing,
  planProgram,
  type Requirements,
  type Schedule,
  stageProgram,
} from '../../compiler/planner/index.js'
import type { Quantized } from '../../compiler/quantize/index.js'
import { CipherloomError } from '../../runtime/errors.js'
import { ciphertextBytes } from '../../schemes/rlwe/sizes.js'
import {
  type BatchMode,
  fitsKeys,
  fitsMessages,
  MAX_MESSAGE_BYTES,
  type Manifest,
  type Mode,
} from './manifest.js'
import { type CompiledModel, keyElementsOf } from './service-file.js'

type Modes = Pick<Manifest, 'ring' | 'keyElements' | 'packed' | 'batch'> & {
  readonly programs: Omit<CompiledModel, 'manifest'>
}

/** Plans the first of the quantizations that fits. */
export function planModes(
  candidates: readonly Quantized[],
  goals: Omit<Requirements, 'degree' | 'bound'>,
  report: (share: number) => void,
): Modes & { readonly quantized: Quantized } {
  let refusal: CipherloomError | undefined
  let attempts = 0
  for (const quantized of candidates) {
    for (const degree of DEGREES) {
      report(1 - 0.7 ** attempts++)
      const { graph, bound } = quantized
      const modes = unlessTooLarge(() => planAt(graph, { ...goals, bound, degree }))
      if (!(modes instanceof CipherloomError)) return { ...modes, quantized }
      refusal = modes
    }
  }
  throw refusal
}

function planAt(graph: Graph, requirements: Requirements): Modes {
  const program = packGraph(graph, requirements.degree)
  const schedule = planProgram(stageProgram(program), requirements)
  if (!schedule) {
    const depth = depthOf(graph)
    throw new CipherloomError(
      'MODEL_TOO_LARGE',
      `The model's ${depth} multiplications in a row, on ${requirements.bound.toString(2).length}-bit values, fit no secure parameters. Use fewer layers or a larger tolerance.`,
    )
  }
  const { ring, executable } = schedule
  const { inputMap, outputMap } = program
  const packed = { ...toMode(schedule, inputMap.length, outputMap.length), inputMap, outputMap }
  const keyElements = keyElementsOf(executable, ring.degree)
  if (
    !fitsKeys(ring, keyElements.length) ||
    !fitsMessages(ring, packed, packed.plainModuli.length)
  ) {
    throw new CipherloomError(
      'MODEL_TOO_LARGE',
      "The model's keys or messages would be too large. Use smaller layers or a larger tolerance.",
    )
  }
  const planned = unlessTooLarge(() => planBatch(graph, ring, requirements, schedule.cost))
  const batch = planned instanceof CipherloomError ? undefined : planned
  return {
    ring,
    keyElements,
    packed,
    batch: batch?.mode ?? null,
    programs: { packed: executable, batch: batch?.schedule.executable ?? null },
  }
}

function planBatch(
  graph: Graph,
  ring: RingParameters,
  requirements: Requirements,
  packedCost: number,
): { mode: BatchMode; schedule: Schedule } | undefined {
  const inputCount = graph.nodes[0].size
  // Most models that are too wide can be told without laying them out.
  if (inputCount * ciphertextBytes(ring, 1, true) > MAX_MESSAGE_BYTES) return undefined
  const program = spreadGraph(graph, ring.degree)
  const schedule = planOnRing(stageProgram(program), ring, requirements)
  if (!schedule) return undefined
  const mode = {
    ...toMode(schedule, inputCount, program.outputs.length),
    minimum: Math.ceil(schedule.cost / packedCost),
  }
  return fitsMessages(ring, mode, 1) ? { mode, schedule } : undefined
}

function toMode(
  { plainModuli, inputLevel, outputLevel, noiseBudget, replyBits }: Schedule,
  inputs: number,
  outputs: number,
): Mode {
  return {
    plainModuli,
    noiseBudget,
    replyBits,
    inputs: { count: inputs, level: inputLevel },
    outputs: { count: outputs, level: outputLevel },
  }
}

function unlessTooLarge<Result>(attempt: () => Result): Result | CipherloomError {
  try {
    return attempt()
  } catch (error) {
    if (error instanceof CipherloomError && error.code === 'MODEL_TOO_LARGE') return error
    throw error
  }
}

/** The longest chain of layers, each of which multiplies by weights or by a ciphertext. */
function depthOf({ nodes }: Graph): number {
  const depths: number[] = []
  for (const node of nodes) {
    if (node.kind === 'input') depths.push(0)
    else if (node.kind === 'product')
      depths.push(1 + Math.max(depths[node.left], depths[node.right]))
    else depths.push(1 + Math.max(0, ...node.terms.map(({ source }) => depths[source])))
  }
  return depths[depths.length - 1]
}
