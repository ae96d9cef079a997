// Runs targets on seeded mutants: a fixed count by default, or for CIPHERLOOM_FUZZ_SECONDS.
import { createHash } from 'node:crypto'
import { CipherloomError } from 'cipherloom'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { restartRandomness } from './randomness.js'
import { reportOf, type Tally, totalOf } from './report.js'
import { reinstateKeys } from './retirements.js'
import { watch } from './watchdog.js'

const SECONDS = Number(process.env.CIPHERLOOM_FUZZ_SECONDS ?? 0)
const SEED = Number(process.env.CIPHERLOOM_FUZZ_SEED ?? 1)
/** Repeats one case: the name of its target, and its seed. */
const CASE = process.env.CIPHERLOOM_FUZZ_CASE?.split('@')

/** Gives a whole number below `count`. Every choice that makes a mutant comes from one of these. */
export type Dice = (count: number) => number
export const pick = <Item>(dice: Dice, items: readonly Item[]): Item => items[dice(items.length)]

export interface Trial {
  /** Every input goes through this, and one of them comes out changed. */
  forge(bytes: Uint8Array): Uint8Array
  /** For a target that makes its input from nothing. The run on unchanged inputs gets none. */
  draw<Value>(arbitrary: fc.Arbitrary<Value>): Value | undefined
  /** Uses what a reader has accepted. A refusal doesn't end the trial. */
  use(work: () => unknown): Promise<void>
}

export interface Target {
  readonly name: string
  /** How many mutants a run without a duration tries. */
  readonly cases: number
  /** Throws if the reader refuses. It first runs on unchanged inputs, where all must succeed. */
  run(trial: Trial): unknown
}

export type Mutate = (bytes: Uint8Array, dice: Dice) => Uint8Array
/** Watches the run on unchanged inputs, which it gives. It then knows how to mutate each of them. */
export type Learn = (run: () => Promise<Uint8Array[]>) => Promise<Mutate[]>

export const always =
  (mutate: Mutate): Learn =>
  async (run) =>
    (await run()).map(() => mutate)

function diceOf(seed: number): Dice {
  const values = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 32 })
  let next = 0
  return (count) => values[next++ % values.length] % count
}

function throwUnlessRefusal(error: unknown): void {
  if (!(error instanceof CipherloomError) || error.code === 'OUT_OF_MEMORY') throw error
  // A client reports whatever its `fetch` throws as a fault of the network.
  if (error.code === 'NETWORK_ERROR' && error.cause) throwUnlessRefusal(error.cause)
}

async function runUnchanged(target: Target): Promise<Uint8Array[]> {
  const inputs: Uint8Array[] = []
  restartRandomness(target.name)
  await target.run({
    forge(bytes) {
      inputs.push(new Uint8Array(bytes))
      return new Uint8Array(bytes)
    },
    draw: () => undefined,
    use: async (work) => void (await work()),
  })
  return inputs
}

async function runMutant(target: Target, mutators: readonly Mutate[], dice: Dice) {
  const chosen = dice(mutators.length)
  let [index, isChanged] = [0, false]
  const trial: Trial = {
    forge(bytes) {
      if (index++ !== chosen) return new Uint8Array(bytes)
      const mutant = new Uint8Array(mutators[chosen](bytes, dice))
      isChanged = Buffer.compare(mutant, bytes) !== 0
      return mutant
    },
    draw(arbitrary) {
      isChanged = true
      return fc.sample(fc.noBias(arbitrary), { seed: dice(2 ** 31), numRuns: 1 })[0]
    },
    use: (work) =>
      Promise.resolve()
        .then(work)
        .then(() => {}, throwUnlessRefusal)
        .finally(reinstateKeys),
  }
  restartRandomness(target.name)
  try {
    await target.run(trial)
    return isChanged ? 'accepted' : 'unchanged'
  } catch (error) {
    throwUnlessRefusal(error)
    return 'refused'
  }
}

/** Declares a test for each target, and one that the mutants reached both sides of the readers. */
export function fuzz(learn: Learn, targets: readonly Target[]): void {
  const tallies: Tally[] = []
  const shareMs = (1000 * SECONDS) / targets.length

  for (const target of targets.filter(({ name }) => !CASE || name === CASE[0])) {
    it(target.name, { timeout: 180_000 + shareMs }, async () => {
      const mutators = await learn(() => runUnchanged(target))
      const tally = {
        name: target.name,
        accepted: 0,
        refused: 0,
        unchanged: 0,
        slowestMs: 0,
        slowest: '',
      }
      tallies.push(tally)
      for (const seed of casesOf(target, shareMs)) {
        const [label, started] = [`${target.name}@${seed}`, performance.now()]
        const advice = `Repeat it with CIPHERLOOM_FUZZ_CASE="${label}"`
        watch(advice)
        try {
          tally[await runMutant(target, mutators, diceOf(seed))]++
        } catch (cause) {
          throw new Error(`${cause}\n${advice}`, { cause })
        } finally {
          watch(undefined)
          reinstateKeys()
        }
        const ms = performance.now() - started
        if (ms > tally.slowestMs) Object.assign(tally, { slowestMs: ms, slowest: label })
        // Finalizers give the core its memory back, and they run only between tasks.
        await new Promise(setImmediate)
      }
      // A case that left something behind could have had all the later ones refused.
      if (SECONDS) await runUnchanged(target)
    })
  }

  it.skipIf(CASE)('had some mutants accepted, and some refused', () => {
    const total = totalOf(tallies)
    if (SECONDS) process.stdout.write(reportOf(tallies, SEED))
    expect(total.accepted).toBeGreaterThan(targets.length / 8)
    expect(total.refused).toBeGreaterThan(targets.length / 8)
  })
}

/** A seed for each case. */
function* casesOf({ name, cases }: Target, shareMs: number): Generator<number> {
  if (CASE) return yield Number(CASE[1])
  const end = performance.now() + shareMs
  for (let at = 0; SECONDS ? performance.now() < end : at < cases; at++)
    yield createHash('sha256').update(`${SEED} ${name} ${at}`).digest().readUInt32LE() >>> 1
}
