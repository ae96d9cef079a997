// Runs a script of the benchmarks, under a Node that is new enough for node-seal.
import { run, runAsScript, runNpm } from '../lib/commands.mjs'

// node-seal needs Node 22, and importing the MNIST reader of the tests needs type stripping.
const LEAST_NODE = 24

await runAsScript(import.meta.url, async () => {
  const script = process.argv.slice(2)
  if (Number.parseInt(process.versions.node, 10) >= LEAST_NODE) {
    await run(process.execPath, script, { stdio: 'inherit' })
  } else {
    console.error(`The benchmarks need Node ${LEAST_NODE}, so they run on a copy from npm.`)
    await runNpm(['exec', '--yes', '--package=node@24', '--', 'node', ...script], {
      stdio: 'inherit',
    })
  }
})
