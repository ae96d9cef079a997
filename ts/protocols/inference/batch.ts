// Plans a model's second layout, with one input in each slot, on the keys of its first.
import type { Graph } from '../../compiler/graph.js'
import { spreadGraph } from '../../compiler/layout/index.js'
import { planExactOnRing, stageProgram } from '../../compiler/planner/exact/index.js'
import { planReal, type RealGoal } from '../../compiler/planner/real/index.js'
import type { SlotProgram } from '../../compiler/slot-program.js'
import { CipherloomError } from '../../runtime/errors.js'
import { ciphertextBytes } from '../../schemes/rlwe/sizes.js'
import { type Contract, fitsMessages, MAX_MESSAGE_BYTES } from '../evaluation/contract.js'
import {
  type AnySchedule,
  type Goals,
  type Planned,
  toMode,
  unlessTooLarge,
} from '../evaluation/planning.js'
import type { Programs } from '../evaluation/service-file.js'

/** `need` is the bound on BFV's outputs, or CKKS's goal. A batch that doesn't fit is left out. */
export function withBatch(
  graph: Graph,
  { schedule: packed, contract }: Planned,
  goals: Goals,
  need: bigint | RealGoal,
): { contract: Contract; programs: Programs } {
  const without = { contract, programs: { packed: packed.executable, batch: null } }
  const { ring, inputSize, outputSize } = contract
  // Most models that are too wide can be told without laying them out.
  if (inputSize * ciphertextBytes(ring, 1, true) > MAX_MESSAGE_BYTES) return without
  const program = unlessTooLarge(() => spreadGraph(graph, ring.degree))
  if (program instanceof CipherloomError) return without
  const schedule = scheduleOnRing(program, inputSize, packed, goals, need)
  if (!schedule) return without
  const mode = toMode(schedule, inputSize, outputSize)
  if (!fitsMessages(ring, mode, 1)) return without
  return {
    contract: { ...contract, batch: { ...mode, minimum: Math.ceil(schedule.cost / packed.cost) } },
    programs: { packed: packed.executable, batch: schedule.executable },
  }
}

function scheduleOnRing(
  program: SlotProgram,
  inputSize: number,
  packed: AnySchedule,
  goals: Goals,
  need: bigint | RealGoal,
): AnySchedule | undefined {
  const { ring } = packed
  const { degree } = ring
  if (typeof need === 'bigint') {
    const staged = stageProgram(program, goals.hidesModel)
    return planExactOnRing(staged, ring, { ...goals, degree, bound: need })
  }
  if (packed.scheme !== 'ckks') return undefined
  // All slots are alike, so the analysis follows one.
  const oneEach = (length: number): Int32Array[] =>
    Array.from({ length }, (_, element) => Int32Array.of(element))
  const single = {
    ...program,
    slots: 1,
    origins: program.steps.map(() => 'batch'),
    inputMap: oneEach(inputSize),
    outputMap: oneEach(program.outputs.length),
  }
  const schedule = planReal(single, need, { ...goals, degree }, packed)
  return 'cause' in schedule ? undefined : schedule
}
