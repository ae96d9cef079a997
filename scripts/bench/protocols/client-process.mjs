// Runs inputs against a service, in a process of its own so that its memory can be told.
import '../one-thread.mjs'
import * as inference from 'cipherloom/inference'
import { peakMemory } from '../peak-memory.mjs'
import { timed } from '../timing.mjs'

process.once(
  'message',
  async (/** @type {{ url: string, inputs: number[][] }} */ { url, inputs }) => {
    const [client, connectMs] = await timed(() => inference.connect(url))
    const runs = []
    for (const input of inputs) {
      const [run, ms] = await timed(() => client.run(input))
      runs.push({ ...run, ms })
    }
    await client.close()
    process.send?.({ connectMs, runs, memory: peakMemory() })
  },
)
