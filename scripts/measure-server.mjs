// Measures the peak memory of `cipherloom serve` with the demo's services under load, on Linux.
// Arguments go to the server, as in `node scripts/measure-server.mjs --workers 4`.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { buildDemo } from './build-demo.mjs'
import { runAsScript } from './lib/commands.mjs'
import { root } from './lib/files.mjs'
import { readMnist } from './lib/mnist.mjs'
import { setUp } from './setup.mjs'

const CLIENTS = 12
const BATCH_CLIENTS = 2

/**
 * @param {string[]} urls
 * @param {(stage: string) => void} report
 */
async function applyLoad(urls, report) {
  const { connect } = await import('cipherloom/inference')
  const inputs = readMnist('t10k', 256).map(({ input }) => input)
  report('started')
  const first = await connect(urls[0])
  for (const input of inputs.slice(0, 4)) await first.run(input)
  report('one client')

  /** @param {number} count */
  const connectMany = (count) =>
    Promise.all(Array.from({ length: count }, (_, n) => connect(urls[n % urls.length])))
  const clients = await connectMany(CLIENTS)
  const runSingles = () =>
    Promise.all(
      clients.map(async (client) => {
        for (const input of inputs.slice(0, 6)) await client.run(input)
      }),
    )
  await runSingles()
  report(`${CLIENTS} clients at once`)

  const batches = (await connectMany(BATCH_CLIENTS)).map((client) =>
    client.runBatch(inputs, { layout: 'slots' }),
  )
  await Promise.all([...batches, runSingles()])
  report(`the same, and ${BATCH_CLIENTS} clients with batches`)
}

await runAsScript(import.meta.url, async () => {
  await setUp()
  const { services } = await buildDemo()
  const files = Object.keys(services)
    .filter((name) => name.startsWith('lola'))
    .map((name) => `build/services/${name}.loom`)
  const args = [
    'serve',
    ...files,
    '--port',
    '0',
    '--temporary',
    '--quiet',
    '--json',
    ...process.argv.slice(2),
  ]
  const server = spawn(process.execPath, ['dist/cli/main.js', ...args], {
    cwd: root,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  try {
    const [line] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')])
    if (!Buffer.isBuffer(line)) throw new Error('The server did not start')
    await applyLoad(Object.values(JSON.parse(String(line)).services), (stage) => {
      const status = readFileSync(`/proc/${server.pid}/status`, 'utf8')
      const peakBytes = 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1])
      console.log(`${String(Math.round(peakBytes / 1e6)).padStart(5)} MB  ${stage}`)
    })
  } finally {
    server.kill()
  }
})
