import * as search from 'cipherloom/search'
import { createServer } from 'cipherloom/server'

const server = await createServer({ services: { notes: await search.compile() } })
const url = `${await server.listen(0)}/notes`

const created = await search.createCollection(url)
await created.add('Invoice 117 is due on Friday')
await created.add('Lunch on Friday?')
await created.add('请支付发票')
const saved = created.toBytes() // the only way back to the documents

const collection = await search.loadCollection(url, saved)
const { ids } = await collection.search(['friday', '117'])
const [found] = await collection.read(ids) // downloads all bodies, to hide which one matched
console.log(found.text) // Invoice 117 is due on Friday

const either = await collection.search(['lunch', '发票'], { match: 'any' })
console.log(either.ids.length) // 2
await server.close()
