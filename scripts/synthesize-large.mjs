// Synthesizes the designs that are too slow for the hardware page, and stores their figures for it.
import { createHash } from 'node:crypto'
import { runAsScript, runTool } from './lib/commands.mjs'
import { writeIfChanged } from './lib/files.mjs'
import { setUp } from './setup.mjs'

const OUTPUT = 'web/hardware/precomputed.json'
const LEAST_WIDTH = 256

/**
 * Tells whether stored figures are those of the design as it is now.
 * @param {import('cipherloom/hardware').Design} design
 */
export function fingerprintOf({ top, files, parameters }) {
  return createHash('sha256')
    .update(JSON.stringify([top, files, parameters]))
    .digest('hex')
}

await runAsScript(import.meta.url, async () => {
  await setUp()
  const { designNames, getDesign, synthesizeDesign } = await import('cipherloom/hardware')
  /** @type {Record<string, object>} */
  const figures = {}
  for (const design of designNames.map(getDesign)) {
    if (!(design.parameters.WIDTH >= LEAST_WIDTH)) continue
    console.error(`Synthesizing ${design.name}`)
    const { activity, ...synthesis } = await synthesizeDesign(design)
    figures[design.name] = {
      fingerprint: fingerprintOf(design),
      synthesis: { ...synthesis, activity: { ...activity, outputs: undefined } },
    }
    writeIfChanged(OUTPUT, `${JSON.stringify(figures, null, 2)}\n`)
  }
  await runTool('@biomejs/biome', 'biome', ['format', '--write', OUTPUT])
})
