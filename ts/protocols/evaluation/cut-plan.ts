// Chooses where to cut a program, and which share computes each term.
import type { Instruction, Operation } from '../../compiler/executable.js'
import { costOf } from './step-cost.js'

type Role = 'unused' | 'term' | 'sum' | 'rest'

const SUMS: readonly Operation[] = ['add', 'dotScalars', 'dotVectors']
/** Masks are drawn together, and each of these must happen once. */
const ONCE: readonly Operation[] = ['mask', 'flood', 'output']
/** A cut that leaves more of the time than this isn't worth a thread. */
const MOST_TIME = 0.8
/** Partial sums are held twice, packed. */
const MOST_CROSSING_ROWS = 8192
/** Wide layers come first, and each try takes a pass over the program. */
const MOST_DEPTH = 3

export function planCut(steps: readonly Instruction[], count: number): CutPlan | undefined {
  const costs = steps.map(costOf)
  const depths: number[] = []
  for (const step of steps) {
    const deepest = sourcesOf(step).reduce((most, source) => Math.max(most, depths[source]), 0)
    depths.push(deepest + Number(step.op === 'multiply'))
  }
  let best: CutPlan | undefined
  let bestTime = MOST_TIME * costs.reduce((sum, cost) => sum + cost)
  for (let depth = 0; depth <= MOST_DEPTH && depths.includes(depth); depth++) {
    const plan = planAt(steps, costs, rolesAt(steps, depths, depth), count)
    if (plan && plan.time < bestTime) [best, bestTime] = [plan, plan.time]
  }
  return best
}

export interface CutPlan {
  readonly roles: readonly Role[]
  /** The terms and sums that the rest reads. */
  readonly crossing: readonly number[]
  /** For each term that a sum or the rest reads, the share that delivers it. */
  readonly owners: Int32Array
  /** For each share, 1 for the terms that it computes and the sums that it has a part of. */
  readonly held: readonly Uint8Array[]
  readonly time: number
}

const NO_SOURCES = new Int32Array()
const sourcesOf = ({ op, sources }: Instruction): Int32Array =>
  op === 'input' ? NO_SOURCES : sources

/** The sums are the first linear steps that follow `depth` products. */
function rolesAt(steps: readonly Instruction[], depths: readonly number[], depth: number): Role[] {
  const roles: Role[] = []
  steps.forEach((step, at) => {
    const follows = (role: Role): boolean => sourcesOf(step).some((from) => roles[from] === role)
    if (depths[at] > depth || ONCE.includes(step.op) || follows('rest')) roles.push('rest')
    else if (depths[at] === depth && SUMS.includes(step.op)) roles.push('sum')
    else roles.push(follows('sum') ? 'rest' : 'term')
  })
  const isRead = new Uint8Array(steps.length)
  for (let at = steps.length - 1; at >= 0; at--) {
    if (roles[at] !== 'rest' && !isRead[at]) roles[at] = 'unused'
    else for (const source of sourcesOf(steps[at])) isRead[source] = 1
  }
  return roles
}

function planAt(
  steps: readonly Instruction[],
  costs: readonly number[],
  roles: readonly Role[],
  count: number,
): CutPlan | undefined {
  const isCrossing = new Uint8Array(steps.length)
  /** What each term costs the sums that read it. It is above 0 for those that must be delivered. */
  const uses = new Float64Array(steps.length)
  let restTime = 0
  steps.forEach((step, at) => {
    if (roles[at] === 'rest') restTime += costs[at]
    if (roles[at] !== 'rest' && roles[at] !== 'sum') return
    for (const source of step.sources) {
      if (roles[at] === 'rest' && roles[source] !== 'rest') isCrossing[source] = 1
      if (roles[source] === 'term')
        uses[source] += roles[at] === 'sum' ? costs[at] / step.sources.length : Number.EPSILON
    }
  })
  const crossing = [...steps.keys()].filter((at) => isCrossing[at])
  const { level } = steps[crossing[0]]
  if (crossing.some((at) => steps[at].level !== level)) return undefined

  const owners = chooseOwners(steps, costs, uses, count)
  const held = Array.from({ length: count }, (_, share) => heldBy(share, steps, roles, owners))
  const delivered = held.map((own, share) =>
    crossing.filter((at) => delivers(share, at, { roles, owners }, own)),
  )
  const partials = delivered.flat().length
  if (delivered.some(({ length }) => length === 0)) return undefined
  if (2 * level * partials > MOST_CROSSING_ROWS) return undefined
  const times = held.map((own, share) =>
    steps.reduce(
      (time, _, at) =>
        time +
        (owners[at] === share ? uses[at] : 0) +
        (roles[at] === 'term' && own[at] ? costs[at] : 0),
      0,
    ),
  )
  const transfer = 2 * partials * costOf({ op: 'input', level, sources: Int32Array.of(0) })
  return { roles, crossing, owners, held, time: Math.max(...times) + transfer + restTime }
}

/** Runs of about equal cost. Neighbours in a program need mostly the same earlier steps. */
function chooseOwners(
  steps: readonly Instruction[],
  costs: readonly number[],
  uses: Float64Array,
  count: number,
): Int32Array {
  const isCounted = new Uint8Array(steps.length)
  const weights = uses.map((use, at) => {
    let weight = use
    for (const pending = use > 0 ? [at] : []; pending.length > 0; ) {
      const step = pending.pop() as number
      if (isCounted[step]) continue
      isCounted[step] = 1
      weight += costs[step]
      for (const source of sourcesOf(steps[step])) pending.push(source)
    }
    return weight
  })
  const total = weights.reduce((sum, weight) => sum + weight)
  let before = 0
  return Int32Array.from(weights, (weight) => {
    before += weight
    return weight > 0
      ? Math.min(count - 1, Math.floor((count * (before - weight / 2)) / total))
      : -1
  })
}

function heldBy(
  share: number,
  steps: readonly Instruction[],
  roles: readonly Role[],
  owners: Int32Array,
): Uint8Array {
  const held = Uint8Array.from(owners, (owner) => Number(owner === share))
  steps.forEach(({ sources }, at) => {
    if (roles[at] === 'sum') held[at] = Number(sources.some((source) => held[source]))
  })
  for (let at = steps.length - 1; at >= 0; at--)
    if (roles[at] === 'term' && held[at])
      for (const source of sourcesOf(steps[at])) held[source] = 1
  return held
}

/** Whether the step's value in this share counts towards sums. A term that two compute counts once. */
export function delivers(
  share: number,
  at: number,
  { roles, owners }: Pick<CutPlan, 'roles' | 'owners'>,
  held: Uint8Array,
): boolean {
  return roles[at] === 'sum' ? held[at] === 1 : owners[at] === share
}
