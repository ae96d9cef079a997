import { createServer } from 'cipherloom/server'
import * as statistics from 'cipherloom/statistics'

const server = await createServer() // every server hosts studies
const study = { parties: 3, columns: { loss: { min: 0, max: 1_000_000, decimals: 2 } } }
const { invitations } = await statistics.createStudy(await server.listen(0), study)

// Each firm does this on its own machine, where its store would be a private file.
async function takePart(invitation, sheet) {
  let state
  const store = { load: () => state, save: (bytes) => (state = bytes) }
  const party = await statistics.join(invitation, { store })
  await party.submit(sheet) // rows, or the bytes of a CSV, xlsx or ods file
  return party.waitForResults()
}

const sheets = [[{ loss: 1200.5 }], [{ loss: 300 }, { loss: 45 }], [{ loss: 0.25 }]]
const [results] = await Promise.all(sheets.map((sheet, i) => takePart(invitations[i], sheet)))
console.log(results.rows, results.totals) // 4 { loss: '1545.75' }
await server.close()
