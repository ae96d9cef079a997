// Compiled programs: sizes, one comparison, and many random ones.
import * as program from 'cipherloom/program'
import { Random } from '../../../tests/support/random.ts'
import { runRandomProgram } from '../../../tests/support/random-programs.ts'
import { median, percent, printTable, short, size } from '../report.mjs'
import { sampleUnit } from '../seal.mjs'
import { timed } from '../timing.mjs'

const RUNS = 7
const RANDOM_PROGRAMS = 1000

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkPrograms(settings) {
  const random = new Random(1)
  const weights = [...random.floats(8)]
  const wholeWeights = random.ints(8, -9, 9)
  const bytes = program.integer(0, 255, { length: 1000 })
  const [x, y] = [0, 1].map(() => random.ints(1000, 0, 255))
  const few = { x: random.ints(8, -10, 10) }
  const eight = { length: 8 }
  /** @type {[string, () => Promise<program.ProgramService>, program.Inputs][]} */
  const cases = [
    [
      'Dot product and square, tolerance 0.01',
      () =>
        program.compile({ x: program.real(-10, 10, eight) }, ({ x }) => x.dot(weights).square(), {
          tolerance: 0.01,
        }),
      few,
    ],
    ...[false, true].map(
      /** @returns {[string, () => Promise<program.ProgramService>, program.Inputs]} */
      (hideModel) => [
        `The same on integers${hideModel ? ', with hideModel' : ''}`,
        () =>
          program.compile(
            { x: program.integer(-10, 10, eight) },
            ({ x }) => x.dot(wholeWeights).square(),
            { hideModel },
          ),
        few,
      ],
    ),
    [
      'x > y, on 8-bit integers',
      () => program.compile({ x: bytes, y: bytes }, ({ x, y }) => x.greaterThan(y)),
      { x, y },
    ],
  ]
  const runs = settings.count(RUNS)
  const rows = []
  for (const [name, compile, inputs] of cases) {
    const [service, compileMs] = await timed(compile)
    const [serverMs, unitMs] = /** @type {number[][]} */ ([[], []])
    for (let run = 0; run < runs; run++) {
      serverMs.push((await service.runLocally(inputs)).cost.serverMs)
      unitMs.push(median(sampleUnit(3)))
    }
    const { scheme, degree, keyBytes, uploadBytes, downloadBytes } = service.plan
    rows.push({
      Program: name,
      Parameters: `${scheme.toUpperCase()}, ${degree}`,
      'Compile (s)': short(compileMs / 1000),
      'Server (ms)': short(median(serverMs)),
      'Server (R)': short(median(serverMs) / median(unitMs)),
      Keys: size(keyBytes),
      Up: size(uploadBytes),
      Down: size(downloadBytes),
    })
  }
  printTable(`Medians of ${runs} runs.`, rows)
}

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkRandomPrograms(settings) {
  const count = settings.count(RANDOM_PROGRAMS)
  /** @type {import('../../../tests/support/random-programs.ts').Outcome[]} */
  const outcomes = []
  for (let seed = 0; seed < count; seed++) {
    const outcome = await runRandomProgram(seed)
    if (outcome.refusal) console.error(`Seed ${seed}: ${outcome.refusal}`)
    if (!(outcome.error <= 1 && outcome.noise < 1)) process.exitCode = 1
    outcomes.push(outcome)
  }
  const classes = { 'Up to 4': [0, 4], '5 to 8': [5, 8], 'With a comparison': [9, 99] }
  const rows = Object.entries(classes).map(([name, [least, most]]) => {
    const own = outcomes.filter(({ depth }) => depth >= least && depth <= most)
    const compiled = own.filter(({ refusal }) => !refusal)
    return {
      Depth: name,
      Programs: own.length,
      Compiled: own.length > 0 ? percent(compiled.length / own.length) : '',
      Wrong: compiled.filter(({ error }) => !(error <= 1)).length,
      'Largest error, in tolerances': short(Math.max(0, ...compiled.map(({ error }) => error))),
      'Noise past its prediction': compiled.filter(({ noise }) => !(noise < 1)).length,
    }
  })
  printTable('', rows)
}
