// Lays a formula out and plans it, at the lowest degree where it fits. Clients never load this file.
import { checkSecurityOptions, DEGREES, largestModulusBits } from '../../analysis/security.js'
import type { Formula } from '../../compiler/formula.js'
import { choosePacking, fillPacking, type Packing } from '../../compiler/layout/index.js'
import { type ExactSchedule, planExact, stageProgram } from '../../compiler/planner/exact/index.js'
import { planReal, type RealGoal, type RealSchedule } from '../../compiler/planner/real/index.js'
import type { Misfit, SecurityGoals } from '../../compiler/planner/schedule.js'
import { doesNotFit, type TooLarge } from '../../compiler/refusal.js'
import type { PackedProgram } from '../../compiler/slot-program.js'
import { checkFlag, invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { randomBytes } from '../../runtime/random.js'
import { type Contract, fitsKeys, fitsPacked } from './contract.js'
import { ID_BYTES } from './messages.js'
import type { Mode } from './mode.js'
import { keyElementsOf } from './service-file.js'
import type { SecurityOptions } from './types.js'

export const SECURITY_OPTIONS = ['securityBits', 'failureBits', 'hideModel']

export interface Goals extends SecurityGoals {
  readonly hidesModel: boolean
}

export type AnySchedule = ExactSchedule | RealSchedule

export interface Planned<Schedule extends AnySchedule = AnySchedule> {
  readonly schedule: Schedule
  /** Without a batch mode. */
  readonly contract: Contract
}

/** A step that doesn't fit, or the layout's own refusal. */
export type Refusal = Misfit | CipherloomError

export function isPlanned<Result extends Planned>(outcome: Result | Refusal): outcome is Result {
  return 'schedule' in outcome
}

export function checkGoals(options: SecurityOptions): Goals {
  const hidesModel = checkFlag(options.hideModel, 'hideModel')
  return { ...checkSecurityOptions(options), hidesModel }
}

export function checkTolerance(tolerance: number | undefined): number | undefined {
  if (tolerance === undefined || (Number.isFinite(tolerance) && tolerance > 0)) return tolerance
  throw invalidArgument('tolerance must be a positive number: the largest error of an output.')
}

/** Plans formulas of one structure. Layouts follow from the structure, and are chosen once. */
export class Planner {
  readonly #packings = new Map<string, Packing | CipherloomError>()

  constructor(
    readonly goals: Goals,
    readonly denseInput = false,
    readonly onAttempt?: () => void,
  ) {}

  /** No output's magnitude passes `bound`. */
  exact(formula: Formula, bound: bigint): Planned<ExactSchedule> | Refusal {
    return this.#atLowestDegree(formula, false, (program, degree) =>
      planExact(stageProgram(program, this.goals.hidesModel), { ...this.goals, degree, bound }),
    )
  }

  real(formula: Formula, goal: RealGoal): Planned<RealSchedule> | Refusal {
    return this.#atLowestDegree(formula, true, (program, degree) =>
      planReal(program, goal, { ...this.goals, degree }),
    )
  }

  #atLowestDegree<Schedule extends AnySchedule>(
    formula: Formula,
    reals: boolean,
    plan: (program: PackedProgram, degree: number) => Schedule | Misfit,
  ): Planned<Schedule> | Refusal {
    const attempt = (degree: number): Planned<Schedule> | Refusal => {
      this.onAttempt?.()
      const packing = this.#packing(formula, reals ? degree / 2 : degree, reals)
      if (packing instanceof CipherloomError) return packing
      const program = fillPacking(formula, packing)
      const schedule = plan(program, degree)
      if ('cause' in schedule) return schedule
      const contract = this.#contract(formula, program, schedule)
      const { ring, keyElements, packed } = contract
      return fitsKeys(ring, keyElements.length) && fitsPacked(ring, packed)
        ? { schedule, contract }
        : { step: program.origins[program.outputs[0]], cause: 'traffic' }
    }
    let outcome = attempt(DEGREES[0])
    for (const degree of DEGREES.slice(1)) {
      if (isPlanned(outcome)) break
      const needed = 'step' in outcome ? (outcome.modulusBits ?? 0) : 0
      const isTooShort = needed > largestModulusBits(degree, this.goals.securityBits)
      // The last degree is always tried, as it says best what is at fault.
      if (!isTooShort || degree === DEGREES.at(-1)) outcome = attempt(degree)
    }
    return outcome
  }

  #packing(formula: Formula, slots: number, reals: boolean): Packing | CipherloomError {
    const key = `${slots} ${reals}`
    const packing =
      this.#packings.get(key) ??
      unlessTooLarge(() => choosePacking(formula, slots, { reals, denseInput: this.denseInput }))
    this.#packings.set(key, packing)
    return packing
  }

  #contract(
    { nodes }: Formula,
    { inputMap, outputMap }: PackedProgram,
    schedule: AnySchedule,
  ): Contract {
    const { ring, executable } = schedule
    const mode = toMode(schedule, inputMap.length, outputMap.length)
    return {
      serviceId: randomBytes(ID_BYTES),
      ring,
      failureBits: this.goals.failureBits,
      hidesModel: this.goals.hidesModel,
      keyElements: keyElementsOf(executable, ring.degree),
      inputSize: nodes[0].size,
      outputSize: nodes[nodes.length - 1].size,
      packed: { ...mode, inputMap, outputMap },
      batch: null,
    }
  }
}

export function toMode(schedule: AnySchedule, inputCount: number, outputCount: number): Mode {
  const traffic = {
    replyBits: schedule.replyBits,
    inputs: { count: inputCount, level: schedule.inputLevel },
    outputs: { count: outputCount, level: schedule.outputLevel },
  }
  if (schedule.scheme === 'bfv') {
    const { scheme, plainModuli, noiseBudget } = schedule
    return { ...traffic, scheme, plainModuli, noiseBudget }
  }
  const { scheme, inputMagnitudes, inputScales, outputScales, estimate } = schedule
  return { ...traffic, scheme, inputMagnitudes, inputScales, outputScales, estimate }
}

export function unlessTooLarge<Result>(attempt: () => Result): Result | CipherloomError {
  try {
    return attempt()
  } catch (error) {
    if (error instanceof CipherloomError && error.code === 'MODEL_TOO_LARGE') return error
    throw error
  }
}

const ADVICE: Record<Misfit['cause'], string> = {
  depth:
    'the multiplications in a row up to it need a longer modulus than any secure parameters have. Use fewer of them, narrower ranges or, for reals, a larger tolerance.',
  range: 'its values can grow too large. Use narrower ranges or fewer multiplications in a row.',
  precision:
    'the values that can occur there are too large beside the errors that are allowed. Use narrower ranges, or a larger tolerance.',
  memory: 'it needs too many ciphertexts at once. Use shorter vectors or smaller layers.',
  traffic: 'the keys or messages would be too large. Use shorter vectors or smaller layers.',
}

export function explain(refusal: Refusal, code: TooLarge): CipherloomError {
  if (refusal instanceof CipherloomError) return new CipherloomError(code, refusal.message)
  return doesNotFit(code, refusal.step, ADVICE[refusal.cause])
}
