import * as program from 'cipherloom/program'
import { createServer } from 'cipherloom/server'

const weights = [0.5, -1, 0.25, 1, -0.75, 0.1, 0.9, -0.3]
const inputs = { x: program.real(-10, 10, { length: 8 }) }
const score = await program.compile(inputs, ({ x }) => x.dot(weights).square(), { tolerance: 0.01 })
const server = await createServer({ services: { score } })
const url = await server.listen(0)

// This half also runs in a browser.
const client = await program.connect(`${url}/score`)
const { output } = await client.run({ x: [1, 2, 3, 4, 5, 6, 7, 8] })
console.log(output) // 16
await client.close()
await server.close()
