// A slot program as CKKS runs it: with a place for each rescaling, and its steps sorted by scale.
import { rootOf } from '../../disjoint-sets.js'
import type { PackedProgram, SlotVector } from '../../slot-program.js'
import { oneTerm, readsOf, type Terms, termsOf } from '../terms.js'

export interface RealStep extends Terms {
  readonly origin: string
  /** The products in a row behind it; the rescaling of a factor counts as the product does. */
  readonly stage: number
  /** Steps that only add and rotate keep their sources' scale, and so are in their group. */
  readonly group: number
}

/**
 * Each factor of a product comes through a 'dropPrimes' step, which may turn out to do nothing.
 * Rescaling no earlier keeps the scale large, and so makes the noise of rotations negligible.
 */
export interface RealProgram {
  readonly slots: number
  readonly steps: readonly RealStep[]
  readonly vectors: readonly SlotVector[]
  /** The 'output' steps, in order. */
  readonly outputs: readonly number[]
  /** The steps of each group. */
  readonly groups: readonly (readonly number[])[]
  readonly stageCount: number
}

const KEEPS_SCALE = new Set(['rotate', 'add', 'addVector', 'addScalar', 'output'])

export function toRealProgram(program: PackedProgram): RealProgram {
  const steps: (Terms & { origin: string })[] = []
  const append = (terms: Terms, origin: string): number => steps.push({ ...terms, origin }) - 1
  const placed: number[] = []
  const rescaled: number[] = []
  program.steps.forEach((step, index) => {
    const terms = termsOf(step)
    const origin = program.origins[index]
    const sources = terms.sources.map((source) => {
      if (step.op !== 'multiply') return placed[source] ?? 0
      rescaled[source] ??= append(oneTerm('dropPrimes', placed[source], 0), origin)
      return rescaled[source]
    })
    placed.push(append({ ...terms, sources }, origin))
  })
  const outputs = program.outputs.map((step, index) =>
    append(oneTerm('output', placed[step], index), program.origins[step]),
  )

  const { groupOf, groups } = findGroups(steps)
  const stages: number[] = []
  const stageOf = (group: number): number => {
    stages[group] ??= groups[group].reduce((latest, index) => {
      const step = steps[index]
      if (KEEPS_SCALE.has(step.op)) return latest
      const extra = Number(step.op === 'dropPrimes')
      return readsOf(step).reduce(
        (last, each) => Math.max(last, stageOf(groupOf[each]) + extra),
        latest,
      )
    }, 0)
    return stages[group]
  }
  const sorted = steps.map((step, i) => ({
    ...step,
    group: groupOf[i],
    stage: stageOf(groupOf[i]),
  }))
  const stageCount = 1 + stages.reduce((x, y) => Math.max(x, y))
  return {
    slots: program.slots,
    steps: sorted,
    vectors: program.vectors,
    outputs,
    groups,
    stageCount,
  }
}

function findGroups(steps: readonly Terms[]): { groupOf: number[]; groups: number[][] } {
  const parent = Int32Array.from(steps.keys())
  steps.forEach(({ op, sources }, index) => {
    if (KEEPS_SCALE.has(op))
      for (const source of sources) parent[rootOf(parent, index)] = rootOf(parent, source)
  })
  const groups: number[][] = []
  const groupOfRoot: number[] = []
  const groupOf = steps.map((_, index) => {
    const root = rootOf(parent, index)
    groupOfRoot[root] ??= groups.push([]) - 1
    groups[groupOfRoot[root]].push(index)
    return groupOfRoot[root]
  })
  return { groupOf, groups }
}
