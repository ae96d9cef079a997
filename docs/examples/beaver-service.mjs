// The cross terms of Beaver triples, streamed from a server that runs random OLE.
import { randomInt } from 'node:crypto'
import * as ole from 'cipherloom/ole'
import { createServer } from 'cipherloom/server'

const modulus = ole.findBatchModulus(32)
const service = await ole.compile({ modulus })
const server = await createServer({ services: { triples: service }, workers: 1 })
const client = await ole.connect(`${await server.listen(0)}/triples`)

const x = Array.from({ length: 70000 }, () => randomInt(modulus))
let shared = 0
for await (const { offset, values, ticket } of client.stream(x)) {
  // The client passes the ticket to the owner. Then values and -beta are shares of alpha * x.
  const { alpha, beta } = service.redeem(ticket)
  const difference = (value, i) =>
    BigInt(alpha[i]) * BigInt(x[offset + i]) - BigInt(value - beta[i])
  shared += values.filter((value, i) => difference(value, i) % BigInt(modulus) === 0n).length
}
console.log(shared) // 70000
await client.close()
await server.close()
