import * as lookup from 'cipherloom/lookup'
import { createServer } from 'cipherloom/server'

const rows = [
  { phone: '+15550100', name: 'Ada' },
  { phone: '+15550100', name: 'Ben' },
  { phone: '+15550199', name: 'Cai' },
]
const people = await lookup.compile(rows, { key: 'phone' })
const server = await createServer({ services: { people } })

const client = await lookup.connect(`${await server.listen(0)}/people`)
const { output } = await client.run('+15550100')
console.log(output.map((row) => row.name)) // [ 'Ada', 'Ben' ]
await client.close()
await server.close()
