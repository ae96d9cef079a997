// One run of the network. Both parties take these steps, and differ only in the linear ones.
import type { Party } from '../../../schemes/two-party/party.js'
import type { Shared } from '../../../schemes/two-party/shares.js'
import { joinWords, type Mixture, type Words } from '../../../schemes/two-party/words.js'
import type { LinearPlan } from './linear/method.js'
import type { Step } from './network.js'
import type { Schedule } from './schedule.js'

export interface Side {
  readonly party: Party
  /** From shares of a linear step's input to shares of its output. */
  linear(step: number, use: { plan: LinearPlan; ring: number }, share: Words): Promise<Words>
  boundAt(step: number): number
  afterStep?(step: number, result: Shared): void
}

/** Gives shares of the output. The server's input is zeros. */
export async function runNetwork(schedule: Schedule, side: Side, input: Words): Promise<Shared> {
  const { steps, formats } = schedule
  const tensors = new Map<number, Shared>([
    [0, { form: 'private', words: input, bits: formats[0].bits }],
  ])
  const lastUses = new Map(
    steps.flatMap(({ sources }, at) => sources.map((source) => [source, at])),
  )
  try {
    for (const [at, step] of steps.entries()) {
      const sources = step.sources.map((source) => tensors.get(source) as Shared)
      const result = await runStep(schedule, side, at, step, sources)
      // A copy, since a step may hand on its source's words.
      tensors.set(at + 1, { ...result, words: result.words.slice() })
      side.afterStep?.(at, result)
      for (const source of step.sources.filter((each) => lastUses.get(each) === at)) {
        tensors.get(source)?.words.fill(0n)
        tensors.delete(source)
      }
    }
    const output = tensors.get(steps.length) as Shared
    tensors.delete(steps.length)
    return output
  } finally {
    for (const { words } of tensors.values()) words.fill(0n)
  }
}

async function runStep(
  schedule: Schedule,
  side: Side,
  at: number,
  step: Step,
  sources: readonly Shared[],
): Promise<Shared> {
  const [{ party }, [x], { bits }] = [side, sources, schedule.formats[at + 1]]
  switch (step.kind) {
    case 'linear': {
      const use = schedule.linear.get(at) as { plan: LinearPlan; ring: number }
      const modulus = use.plan.flooded.plainModulus
      const words = await side.linear(at, use, await party.residues(x, modulus))
      return { form: 'additive', words, bits, modulus }
    }
    case 'mix': {
      const places =
        sources.every((source) => isAlike(source, x)) && bits === x.bits && movesOf(step.mixture)
      if (!places) return party.mix(sources, step.mixture, bits)
      return {
        ...x,
        words: party.math.gather(joinWords(sources.map(({ words }) => words)), places),
      }
    }
    case 'narrow':
      return party.narrow(x, step)
    case 'maximum':
      return party.maximum(x, step.windows, step.length)
    case 'limit':
      return party.limit(x, step.wanted, side.boundAt(at))
    case 'square':
      return party.square(x)
  }
}

function isAlike(x: Shared, y: Shared): boolean {
  const detail = (each: Shared) =>
    each.form === 'additive' ? each.modulus : each.form === 'bitwise' && each.isSigned
  return x.form === y.form && x.bits === y.bits && detail(x) === detail(y)
}

/** Where each result comes from, if the mixture only moves values. That works on any form of share. */
function movesOf({ rowStarts, columns, factors }: Mixture): Int32Array | undefined {
  const lengths = rowStarts.subarray(1).map((end, row) => end - rowStarts[row])
  if (lengths.some((length) => length > 1) || factors.some((factor) => factor !== 1))
    return undefined
  return lengths.map((length, row) => (length === 0 ? -1 : columns[rowStarts[row]]))
}
