// Prints the benchmarks as Markdown: npm run bench -- [PART...] [--images N] [--programs N] [--runs N] [--model NAME]
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { runAsScript } from '../lib/commands.mjs'
import { benchmarkConvolution } from './convolution.mjs'
import { benchmarkErrors } from './errors.mjs'
import { benchmarkFilter } from './filter.mjs'
import { benchmarkGsw } from './gsw.mjs'
import { benchmarkSimulator, benchmarkSynthesis } from './hardware.mjs'
import { benchmarkInteractive, benchmarkWeightBits } from './interactive.mjs'
import { benchmarkKem } from './kem.mjs'
import { benchmarkLab } from './lab.mjs'
import { benchmarkLookup } from './lookup.mjs'
import { benchmarkMail } from './mail.mjs'
import { benchmarkBatch, benchmarkModels } from './models.mjs'
import { benchmarkNoise } from './noise.mjs'
import { benchmarkOle } from './ole.mjs'
import { benchmarkPaillier } from './paillier.mjs'
import { benchmarkPrimitives } from './primitives.mjs'
import { benchmarkProducts } from './products.mjs'
import { benchmarkPrograms, benchmarkRandomPrograms } from './programs.mjs'
import { benchmarkReals } from './reals.mjs'
import { benchmarkSearch } from './search.mjs'
import { benchmarkShieldFilter } from './shield-filter.mjs'
import { benchmarkStudy } from './study.mjs'
import { benchmarkTransfers } from './transfers.mjs'
import { benchmarkTrees } from './trees.mjs'

await runAsScript(import.meta.url, async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      images: { type: 'string', default: '500' },
      programs: { type: 'string', default: '1000' },
      runs: { type: 'string', default: '3' },
      model: { type: 'string', multiple: true },
    },
  })
  const [images, programs, runs] = [values.images, values.programs, values.runs].map(Number)
  if (![images, programs, runs].every((n) => Number.isInteger(n) && n >= 1 && n <= 10_000)) {
    throw new Error('--images, --programs and --runs take a number from 1 to 10000')
  }
  /** @type {Record<string, () => Promise<void>>} */
  const parts = {
    primitives: benchmarkPrimitives,
    reals: benchmarkReals,
    noise: benchmarkNoise,
    programs: benchmarkPrograms,
    products: benchmarkProducts,
    random: () => benchmarkRandomPrograms(programs),
    models: () => benchmarkModels(images),
    batch: benchmarkBatch,
    trees: benchmarkTrees,
    interactive: () => benchmarkInteractive(runs, values.model),
    'weight-bits': () => benchmarkWeightBits(images),
    convolution: benchmarkConvolution,
    transfers: benchmarkTransfers,
    gsw: benchmarkGsw,
    kem: benchmarkKem,
    ole: benchmarkOle,
    paillier: benchmarkPaillier,
    filter: benchmarkFilter,
    errors: () => benchmarkErrors('fast'),
    lab: benchmarkLab,
    decryptions: () => benchmarkErrors('real'),
    simulator: benchmarkSimulator,
    synthesis: benchmarkSynthesis,
    study: benchmarkStudy,
    mail: benchmarkMail,
    search: benchmarkSearch,
    lookup: benchmarkLookup,
    shield: benchmarkShieldFilter,
    'shield-limits': () => benchmarkShieldFilter({ isTimed: false }),
  }
  const names = positionals.length > 0 ? positionals : Object.keys(parts)
  const unknown = names.find((name) => !Object.hasOwn(parts, name))
  if (unknown)
    throw new Error(`No benchmark ${unknown}; there are ${Object.keys(parts).join(', ')}`)
  console.log(`Node ${process.version}, ${cpus()[0].model}, one thread.`)
  for (const name of names) await parts[name]()
})
