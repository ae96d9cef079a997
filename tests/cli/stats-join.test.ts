import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import Papa from 'papaparse'
import { afterAll, expect, it } from 'vitest'
import { startStudy } from '../protocols/statistics/support.js'
import { failure } from '../support/errors.js'
import { outputOf, runToEnd, serveUntilKilled } from '../support/processes.js'
import { Random } from '../support/random.js'

const MAIN = resolve('dist/cli/main.js')
const DATA = process.env.CIPHERLOOM_TEST_DATA
const folder = mkdtempSync(join(tmpdir(), 'cipherloom-stats-'))
const write = (name: string, text: string) => writeFileSync(join(folder, name), text)
const json = async (...args: string[]) =>
  JSON.parse(await outputOf(process.execPath, [MAIN, 'stats', ...args, '--json'], folder))

const serve = (port: string) => serveUntilKilled(['--port', port, '--data', 'state'], folder)

let server = await serve('0')
const restart = async () => {
  await server.kill()
  server = await serve(new URL(server.url).port)
}
afterAll(async () => {
  await server.kill()
  rmSync(folder, { recursive: true })
})

const [KIND, PEOPLE] = ['Covered.Entity.Type', 'Individuals.Affected']

function breaches(): Record<string, string>[] {
  if (DATA)
    return Papa.parse<Record<string, string>>(
      readFileSync(`${DATA}/tables/hhs-breaches.csv`, 'utf8').trim(),
      { header: true },
    ).data
  const random = new Random(6)
  return random.ints(1000, 500, 5_000_000).map((people) => ({
    [KIND]: random.pick(['Plan', 'Provider', 'Associate']),
    [PEOPLE]: String(people),
  }))
}

it('seven processes split a table, and each gets exactly the clear totals', async () => {
  const rows = breaches()
  const categories = [...new Set(rows.map((row) => row[KIND]))]
  write(
    'study.json',
    JSON.stringify({
      parties: 7,
      columns: { [PEOPLE]: { min: 0, max: 1e8 }, [KIND]: { categories } },
      groups: [KIND],
    }),
  )
  const { invitations } = await json('create', server.url, 'study.json')
  const results = await Promise.all(
    invitations.map((invitation: string, party: number) => {
      write(`${party}.csv`, Papa.unparse(rows.filter((_, at) => at % 7 === party)))
      return json(
        'join',
        invitation,
        `${party}.csv`,
        '--state',
        `${party}.state`,
        '-o',
        `${party}-results.csv`,
      )
    }),
  )
  const summary = (some: typeof rows) => ({
    rows: some.length,
    totals: { [PEOPLE]: String(some.reduce((sum, row) => sum + BigInt(row[PEOPLE]), 0n)) },
  })
  const groups = categories.map((name) => ({
    key: [name],
    ...summary(rows.filter((row) => row[KIND] === name)),
  }))
  for (const each of results)
    expect(each).toMatchObject({ ...summary(rows), contributors: 7, groups: [{ groups }] })
  expect(statSync(join(folder, '0.state')).mode & 0o777).toBe(0o600)
  expect(readFileSync(join(folder, '6-results.csv'), 'utf8')).toContain(
    summary(rows).totals[PEOPLE],
  )
})

it('a party comes and goes, is refused a bad or second sheet, and waits out a restart', async () => {
  const { invitations, visit } = await startStudy(server.url, { parties: 2 })
  const flags = ['--state', 'visitor.state']
  const refusal = async (sheet: string) =>
    (
      await runToEnd(
        process.execPath,
        [MAIN, 'stats', 'join', invitations[0], sheet, ...flags],
        folder,
      )
    ).stderr
  for (const [name, loss] of Object.entries({ good: '12.50', other: '13', large: '1000000.01' }))
    write(`${name}.csv`, `loss\n${loss}\n`)
  expect(await refusal('large.csv')).toMatch(/^error: large\.csv: .*A2/)
  expect(await json('join', invitations[0], 'good.csv', '--no-wait', ...flags)).toMatchObject({
    stage: 'enrolling',
    awaited: [1],
    input: 'held',
  })
  const other = await visit(1)
  await other.advance()
  expect(await json('join', invitations[0], '--no-wait', ...flags)).toMatchObject({
    stage: 'collecting inputs',
    input: 'sent',
  })
  expect(await refusal('other.csv')).toMatch(/one input from each/)
  flags.push('--fingerprint', '0000')
  expect(await refusal('good.csv')).toMatch(/Don't submit/)
  flags[3] = (await other.advance()).fingerprint.toUpperCase().replaceAll(' ', '-')

  await other.submit([{ loss: 1 }])
  await server.kill()
  await expect(other.advance()).rejects.toThrow(failure('NETWORK_ERROR', /No answer/))
  const waiting = other.waitForResults()
  server = await serve(new URL(server.url).port)
  expect(await json('join', invitations[0], ...flags)).toMatchObject({
    rows: 2,
    totals: { loss: '13.50' },
  })
  expect((await waiting).totals).toEqual({ loss: '13.50' })

  await server.kill()
  const late = await json('join', invitations[0], ...flags).finally(async () => {
    server = await serve(new URL(server.url).port)
  })
  expect(late.totals).toEqual({ loss: '13.50' })
})

it('killing the server in every round loses nothing', async () => {
  // The first message of each topic is stored but never acknowledged, and the second never arrives.
  const posts = new Map<number, number>()
  const killing: typeof fetch = async (address, init) => {
    if (init?.method !== 'POST' || !String(address).endsWith('/messages'))
      return fetch(address, init)
    const topic = (init.body as Uint8Array)[12 + 43]
    const count = (posts.get(topic) ?? 0) + 1
    posts.set(topic, count)
    if (count > 2) return fetch(address, init)
    if (count === 1) {
      expect((await fetch(address, init)).status).toBe(201)
      await restart()
    }
    throw new TypeError('connection lost')
  }
  const oneAtATime = (() => {
    let queue: Promise<unknown> = Promise.resolve()
    return (...request: Parameters<typeof fetch>) => {
      const response = queue.then(() => killing(...request))
      queue = response.catch(() => {})
      return response
    }
  })()
  const { visit, everyone } = await startStudy(
    server.url,
    { parties: 3, threshold: 2, minParties: 2 },
    oneAtATime,
  )
  const parties = await Promise.all(everyone.map((index) => visit(index)))
  for (const party of parties) await party.submit([{ loss: 10 ** party.index }])
  const results = await Promise.all(parties.map((party) => party.waitForResults()))
  expect(results.map(({ totals }) => totals.loss)).toEqual(['111.00', '111.00', '111.00'])
  expect(posts.size).toBe(8)
})
