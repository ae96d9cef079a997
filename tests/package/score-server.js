// Runs in the project that installed the package. It takes the page's origin and the weights.
import * as program from 'cipherloom/program'
import { createServer } from 'cipherloom/server'

const [origin, weights] = process.argv.slice(2)
const score = await program.compile(
  { x: program.real(-10, 10, { length: 8 }) },
  ({ x }) => x.dot(JSON.parse(weights)).square(),
  { tolerance: 0.01 },
)
const server = await createServer({ services: { score }, cors: [origin] })
console.log(await server.listen(0))
