import { designNames, getDesign, runDesign, synthesizeDesign } from 'cipherloom/hardware'
import { benchOf, runIcarus } from '../../icarus.mjs'
import { median, printTable, short } from '../report.mjs'

const ROUNDS = 5

/**
 * Ours is timed on the whole workload, with its key generation and checks; Icarus only replays it.
 * @param {import('../settings.mjs').Settings} settings
 */
export async function benchmarkSimulator(settings) {
  const rounds = settings.count(ROUNDS)
  const rows = []
  for (const [name, cycles] of /** @type {const} */ ([
    ['filianore-i', 1e6],
    ['r-filianore', 1e5],
    ['karatsuba-512', 1e3],
  ])) {
    const design = getDesign(name)
    const bench = benchOf(design, await runDesign(design, { record: { cycles } }))
    const [elaborating, ours, theirs] = /** @type {number[][]} */ ([[], [], []])
    for (let round = 0; round < rounds; round++) {
      const started = performance.now()
      let lastStep = started
      const onStep = () => {
        lastStep = performance.now()
      }
      await runDesign(design, { onStep })
      ours.push(performance.now() - lastStep)
      elaborating.push(lastStep - started)
      theirs.push(
        (await runIcarus({ ...bench, printWhen: `bench_cycle == ${bench.cycles - 1}` })).ms,
      )
    }
    rows.push({
      Design: name,
      Cycles: bench.cycles.toLocaleString('en'),
      'Elaboration (ms)': short(median(elaborating)),
      'Cipherloom (ms)': short(median(ours)),
      'Icarus (ms)': short(median(theirs)),
      Ratio: `${(median(theirs) / median(ours)).toFixed(1)}x`,
    })
  }
  printTable(`Medians of ${rounds} turns.`, rows)
}

export async function benchmarkSynthesis() {
  const decryptor = getDesign('decryptor-12')
  /** @type {Record<string, number>[]} */
  const changes = [{ KEPT: 12 }, { ROUND: 1 }]
  const variants = changes.map((change) => ({
    ...decryptor,
    title: `${decryptor.title}, ${JSON.stringify(change)}`,
    parameters: { ...decryptor.parameters, ...change },
  }))
  const rows = []
  // scripts/synthesize-large.mjs has the rest.
  for (const design of [...designNames.map(getDesign), ...variants]) {
    if (design.parameters.WIDTH >= 256) continue
    const { nand2, depth, activity } = await synthesizeDesign(design)
    rows.push({
      Design: design.title,
      NAND2: nand2,
      Depth: depth,
      'Toggles a cycle': activity?.togglesPerCycle.toFixed(1) ?? '',
    })
  }
  printTable('Synthesis:', rows)
}
