// Hosts one service file, in a process of its own so that its memory can be told.
import { readFileSync } from 'node:fs'
import { createServer } from 'cipherloom/server'
import { peakMemory } from '../peak-memory.mjs'

const [file, workers] = process.argv.slice(2)
const server = await createServer({
  services: { model: readFileSync(file) },
  workers: Number(workers),
})
process.send?.(`${await server.listen(0)}/model`)
process.on('message', () => process.send?.(peakMemory()))
process.once('disconnect', () => server.close())
