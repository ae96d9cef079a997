// A health authority asks a phone company where a patient was, and then who else was there.
// The company learns neither the patient, the places nor the contacts. All data is made up.
import * as lookup from 'cipherloom/lookup'
import { createServer } from 'cipherloom/server'

const DATES = ['2020-04-01', '2020-04-02', '2020-04-03', '2020-04-04', '2020-04-05']
const PINGS_A_DAY = 3

let state = 1
function below(limit) {
  state = (state * 48271) % 2147483647
  return state % limit
}

const pings = []
for (let person = 0; person < 500; person++) {
  const phone = `+1555${String(person).padStart(7, '0')}`
  for (const date of DATES) {
    for (let ping = below(PINGS_A_DAY); ping < PINGS_A_DAY; ping++) {
      pings.push({
        phone,
        date,
        hour: `${10 + 3 * ping + below(3)}:00`,
        place: `mast ${below(40)}`,
      })
    }
  }
}

// The company serves its pings twice, under keys that join several columns.
const byDay = ({ phone, date }) => `${phone}|${date}`
const byVisit = ({ place, date, hour }) => `${place}|${date}|${hour}`
const tableOf = (keyOf) =>
  lookup.compile(
    pings.map((ping) => ({ key: keyOf(ping), ...ping })),
    { key: 'key' },
  )
const services = { places: await tableOf(byDay), people: await tableOf(byVisit) }
const server = await createServer({ services, workers: 1 })
const url = await server.listen(0)

// The server can count queries. So their number is fixed beforehand, and spare ones ask for
// nothing. A failure is thrown only after the last of them.
async function ask(service, keys, queries) {
  const client = await lookup.connect(`${url}/${service}`)
  const padded = [...keys, ...Array(queries - keys.length).fill('')]
  const results = await Promise.allSettled(padded.map((key) => client.run(key)))
  await client.close()
  return {
    rows: results.flatMap(({ value }) => value?.output ?? []),
    failure: results.find(({ reason }) => reason)?.reason,
  }
}

// Query 1: a phone and a range of dates give places and times.
const patient = '+15550000042'
const dates = DATES.slice(1, 4)
const days = dates.map((date) => byDay({ phone: patient, date }))
const visits = await ask('places', days, dates.length)

// Query 2: those places and times give people. A forged first answer can't lengthen it.
const most = dates.length * PINGS_A_DAY
const meetings = await ask('people', visits.rows.slice(0, most).map(byVisit), most)
await server.close()
if (visits.failure ?? meetings.failure) throw visits.failure ?? meetings.failure

const othersIn = (rows) => new Set(rows.map(({ phone }) => phone).filter((one) => one !== patient))
const contacts = othersIn(meetings.rows)
console.log(`${visits.rows.length} visits, ${contacts.size} contacts`) // 5 visits, 13 contacts

// The same question in the clear.
const own = pings.filter(({ phone, date }) => phone === patient && dates.includes(date))
const expected = othersIn(pings.filter((ping) => own.map(byVisit).includes(byVisit(ping))))
console.log([...contacts].sort().join() === [...expected].sort().join()) // true
