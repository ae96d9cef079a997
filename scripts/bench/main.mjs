// Runs the benchmarks, and writes their figures into the performance page. See settings.mjs.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpus } from 'node:os'
import { fileURLToPath } from 'node:url'
import { runAsScript, runTool } from '../lib/commands.mjs'
import { readIfPresent, root, writeIfChanged } from '../lib/files.mjs'
import { PAGE, replaceRegion } from './page.mjs'
import { PARTS } from './parts.mjs'
import { MISSING_STATUS, median, short } from './report.mjs'
import { readSettings, USAGE } from './settings.mjs'

const UNIT_SAMPLES = 8

await runAsScript(import.meta.url, async () => {
  const settings = readSettings(process.argv.slice(2))
  if (settings.wantsHelp) return printHelp()
  const seal = await import('./seal.mjs')
  const sampleUnit = () => seal.sampleUnit(settings.count(UNIT_SAMPLES))
  const [incomplete, failed] = /** @type {string[][]} */ ([[], []])
  for (const name of settings.parts) {
    console.log(`\n## ${name}`)
    const started = performance.now()
    const before = sampleUnit()
    const { text, status } = await runPart(name)
    const stamp = `_${processor()}, Node ${process.versions.node}, R = ${short(median([...before, ...sampleUnit()]))} ms._`
    if (text.trim()) console.log(`\n${stamp}`)
    console.error(`${name} took ${Math.round((performance.now() - started) / 1000)} s.`)
    if (status === MISSING_STATUS) incomplete.push(name)
    else if (status !== 0 || !text.trim()) failed.push(name)
    else if (settings.writes && !PARTS[name].shownIn) {
      await write(name, `${text.trim()}\n\n${stamp}`).catch((error) => {
        console.error(error.message)
        failed.push(name)
      })
    }
  }
  if (incomplete.length > 0) {
    console.error(`\nThese lacked something, and keep their old figures: ${incomplete.join(', ')}`)
  }
  if (failed.length > 0) throw new Error(`\nThese failed: ${failed.join(', ')}`)
})

/**
 * In a process of its own, a part finds a fresh heap, and its crash stops no other.
 * @param {string} name
 */
async function runPart(name) {
  const script = fileURLToPath(new URL('part-process.mjs', import.meta.url))
  const child = spawn(process.execPath, [script, name, ...process.argv.slice(2)], {
    cwd: root,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  let text = ''
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    text += chunk
    process.stdout.write(chunk)
  })
  const [status] = await once(child, 'close')
  return { text, status }
}

/** @type {(name: string, text: string) => Promise<void>} */
async function write(name, text) {
  writeIfChanged(PAGE, replaceRegion(String(readIfPresent(PAGE)), name, text))
  await runTool('@biomejs/biome', 'biome', ['format', '--write', PAGE], { stdio: 'ignore' })
}

function processor() {
  return cpus()[0]
    .model.replace(/\((R|TM)\)| Processor| CPU/g, '')
    .trim()
}

function printHelp() {
  console.log(USAGE)
  for (const isSweep of [false, true]) {
    console.log(isSweep ? '\nSweeps, which run only when named:' : '\nParts:')
    for (const [name, part] of Object.entries(PARTS)) {
      if (Boolean(part.isSweep) !== isSweep) continue
      console.log(
        `  ${name.padEnd(18)}  ${part.about}${part.shownIn ? `, for ${part.shownIn}` : ''}`,
      )
    }
  }
}
