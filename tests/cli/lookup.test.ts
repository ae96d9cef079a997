import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { createServer } from 'cipherloom/server'
import { afterAll, expect, it } from 'vitest'
import { readTable } from '../../ts/cli/builders/table-file.js'
import { xlsxFile } from '../formats/support/xlsx-file.js'
import { failure } from '../support/errors.js'
import { runToEnd } from '../support/processes.js'

const folder = mkdtempSync(join(tmpdir(), 'cipherloom-lookup-'))
afterAll(() => rmSync(folder, { recursive: true }))

const run = (...args: string[]) =>
  runToEnd(process.execPath, [resolve('dist/cli/main.js'), ...args], folder)

async function read(content: string | Uint8Array, key = 'phone') {
  const table = await readTable(Buffer.from(content), key, undefined)
  return { ...table, rows: [...table.rows], notes: table.notes.join('\n') }
}

it('builds a table and asks it, and no cell acts on the terminal', async () => {
  const active = 'a\x1b[2J\x9b\u202e\nb'
  const csv = `Phone,__proto__\n+4420,"${active}"\n04420,zero\n4420,bare\n+4420,again\n`
  writeFileSync(join(folder, 'people.csv'), csv)
  const built = await run('build', 'table', 'people.csv', '--key', 'phone')
  expect(built.stdout).toMatch(/^Wrote people\.loom .*4 rows\n {2}Key +Phone\n/)
  const people = readFileSync(join(folder, 'people.loom'))
  const server = await createServer({ services: { people }, workers: 1 })
  try {
    const url = `${await server.listen(0)}/people`
    const json = await run('lookup', url, '+4420', '--json')
    expect(JSON.parse(json.stdout).rows.map(Object.entries)).toEqual(
      [active, 'again'].map((cell) => [
        ['Phone', '+4420'],
        ['__proto__', cell],
      ]),
    )
    const text = await run('lookup', url, '+4420')
    expect(text.stdout).toContain(String.raw`__proto__  a\u001b[2J\u009b\u202e\u000ab`)
    expect(json.stdout + text.stdout).toMatch(/^[ -~\n]+$/)
    const miss = await run('lookup', url, '--', '-1')
    expect(miss).toMatchObject({ status: 0, stdout: expect.stringMatching(/^0 rows/) })
  } finally {
    await server.close()
  }
})

it('refuses a file past the limit by its size', async () => {
  writeFileSync(join(folder, 'huge.csv'), '')
  truncateSync(join(folder, 'huge.csv'), 3 * 2 ** 30)
  const { status, stderr } = await run('build', 'table', 'huge.csv', '--key', 'a')
  expect([status, stderr]).toEqual([1, expect.stringMatching(/huge\.csv: .* 256 MiB/)])
})

it('refuses an endless row before splitting it', async () => {
  await expect(readTable(Buffer.alloc(2 ** 26 + 1, ','), 'phone', undefined)).rejects.toThrow(
    failure('LIMIT_EXCEEDED', /separators/),
  )
})

it.each([
  ['phone;sum\r\n007;1,50\r\n', [{ phone: '007', sum: '1,50' }]],
  ['Phone\n\nphone,kind\nphone,Phone\n', [{ phone: 'phone', kind: 'Phone' }]],
  ['kind,phone\nphone,+1\n', [{ kind: 'phone', phone: '+1' }]],
  ['phone\n+1\nphone\n', [{ phone: '+1' }, { phone: 'phone' }]],
  ['phone,kind\nphone,Kind\n', [{ phone: 'phone', kind: 'Kind' }]],
  [',phone,,name\n0,+1\n', [{ 'Column A': '0', phone: '+1', name: '' }]],
])('reads %j', async (csv, rows) => {
  expect((await read(csv)).rows).toEqual(rows)
})

it('says when it guesses the encoding', async () => {
  const { rows, notes } = await read(Buffer.from('phone,name\n1,Zoë\n', 'latin1'))
  expect([rows[0].name, notes]).toEqual(['Zoë', expect.stringMatching(/Windows-1252/)])
})

it('gives back the times that were typed', async () => {
  const dates = ['2020-04-01T14:29:59.999Z', '1899-12-30T10:30:00Z', '2020-04-01T00:00:00Z']
  const cells = [['phone'], ...dates.map((date) => [{ raw: `t="d"><v>${date}</v>` }])]
  const { rows } = await read(xlsxFile({ Times: cells }))
  expect(rows.map(({ phone }) => phone)).toEqual(['2020-04-01T14:30:00', '10:30:00', '2020-04-01'])
})

it('reads xlsx, and points out keys that are numbers or empty', async () => {
  const cells = [
    ['phone', 'name'],
    ['007', 'Ann'],
    [447700900123, 'Bo'],
    [null, 'Cy'],
  ]
  const { rows, notes } = await read(xlsxFile({ Notes: [['draft']], People: cells }))
  expect(rows.map(({ phone }) => phone)).toEqual(['007', '447700900123', ''])
  expect(notes).toMatch(/A3 .* stored as a number.*\nKept 1 row with an empty key, from row 4/)
})

it.each([
  ['', /empty/],
  ['name,tel\nAnn,1\n', /no column is headed "phone"/],
  ['name,prefers\nAnn,post\nBen,phone\nCy,post\n', /A1 .* no column is headed "phone"/],
  [Buffer.concat([Buffer.from('phone\nZoë\n'), Buffer.of(0xe9)]), /partly UTF-8/],
  ['phone,name,name\n1,a,b\n', /B1 and C1/],
  ['phone,name\n1,Doe, Ann\n', /C2 is beyond/],
  ['phone,name\n4.47701E+11,Ann\n', /A2 .* rounded/],
])('refuses %j', async (csv, message) => {
  await expect(read(csv)).rejects.toThrow(failure('INVALID_FILE', message))
})
