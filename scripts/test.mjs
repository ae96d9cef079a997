// Sets everything up and runs all tests. Arguments go to Vitest, and leave out the browser tests.
import { runAsScript, runTool } from './lib/commands.mjs'
import { setUp } from './setup.mjs'

await runAsScript(import.meta.url, async () => {
  const filters = process.argv.slice(2)
  await setUp({ tests: true })
  /** @param {Error} error */
  const keepGoing = (error) => {
    console.error(error.message)
    process.exitCode = 1
  }
  await runTool('vitest', 'vitest', ['run', ...filters], { stdio: 'inherit' }).catch(keepGoing)
  if (filters.length > 0) return
  await runTool('@playwright/test', 'playwright', ['test'], { stdio: 'inherit' })
})
