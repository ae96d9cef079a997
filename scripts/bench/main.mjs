// Prints the benchmarks as Markdown: npm run bench -- [primitives] [reals] [noise] [models] [batch] [--images N]
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { runAsScript } from '../lib/commands.mjs'
import { benchmarkBatch, benchmarkModels } from './models.mjs'
import { benchmarkNoise } from './noise.mjs'
import { benchmarkPrimitives } from './primitives.mjs'
import { benchmarkReals } from './reals.mjs'

await runAsScript(import.meta.url, async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { images: { type: 'string', default: '500' } },
  })
  const images = Number(values.images)
  if (!Number.isInteger(images) || images < 1 || images > 10_000) {
    throw new Error('--images takes a number from 1 to 10000')
  }
  /** @type {Record<string, () => Promise<void>>} */
  const parts = {
    primitives: benchmarkPrimitives,
    reals: benchmarkReals,
    noise: benchmarkNoise,
    models: () => benchmarkModels(images),
    batch: benchmarkBatch,
  }
  const names = positionals.length > 0 ? positionals : Object.keys(parts)
  const unknown = names.find((name) => !Object.hasOwn(parts, name))
  if (unknown)
    throw new Error(`No benchmark ${unknown}; there are ${Object.keys(parts).join(', ')}`)
  console.log(`Node ${process.version}, ${cpus()[0].model}, one thread.`)
  for (const name of names) await parts[name]()
})
