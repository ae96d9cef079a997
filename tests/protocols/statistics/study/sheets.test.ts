import { zipSync } from 'fflate'
import { describe, expect, it } from 'vitest'
import type { StudyDefinition } from '../../../../ts/protocols/statistics/study/definition.js'
import { type XlsxCell, xlsxFile } from '../../../formats/support/xlsx-file.js'
import { failure } from '../../../support/errors.js'
import { Random } from '../../../support/random.js'
import { LOSS, preview } from './support.js'

const ONE = { parties: 2, columns: { loss: LOSS } }
const TWO: StudyDefinition = { parties: 2, columns: { loss: LOSS, assuré: { type: 'yes/no' } } }
const CLEAN = 'loss,assuré\n1234.50,Yes\n-250,No\n'
const column = (...cells: XlsxCell[]) =>
  xlsxFile({ Data: [['loss'], ...cells.map((cell) => [cell])] })

describe('CSV', () => {
  it.each<[string, string | Uint8Array]>([
    ['clean', CLEAN],
    ['decimal commas', 'loss;assuré\r\n1.234,50 €;ja\r\n-250,00 €;nein\r\n'],
    ['accounting', 'loss,assuré\n"$1,234.50",TRUE\n($250.00),false\n'],
    ['tabs and spaces', 'loss\tassuré\n1\u202f234,5\t1\n\u2212250\t0'],
    ['Swiss', "sep=|\nloss|assuré\nCHF 1'234.50|y\nCHF 250-|n\n"],
    ['full width', 'loss,assuré\n１２３４．５,Yes\n-250,No'],
    ['byte-order mark', `\ufeff${CLEAN}`],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    ['Windows-1252', Buffer.from('loss,assur\xe9\n\x801234.50,Yes\n-\x80250,No', 'latin1')],
    ['title, order, case', 'Losses; 2024\n\nid, ASSURÉ ,Loss\n1,yes,1234.5\n,,\n2,NO,-250\n'],
    ['repeated header', 'loss,assuré\n1234.5,Yes\nloss,assuré\n-250,No\n'],
    ['a total', 'id,loss,assuré\na,1234.5,Yes\nb,-250,No\nTotal:,984.50,\n'],
    [
      'subtotals',
      'id,loss,assuré\na,1234.5,Yes\nSubtotal,1234.5,\nb,-250,No\nSubtotal,-250,\nGrand total,984.5,',
    ],
    ['binary tail', 'loss,assuré\n1234.5000000000002,Yes\n-2.5e2,No\n'],
  ])('reads %s', async (_, sheet) => {
    expect(await preview(TWO, sheet)).toMatchObject({
      rows: 2,
      totals: { loss: '984.50', assuré: '1' },
    })
  })

  it.each([
    ['loss\n12,5\n1.000\n', '1012.50'],
    ['loss\n1,234.50\n', '1234.50'],
    ['Loss\nid,loss\na,"1,234"\n', '1234.00'],
    ['loss\n"1,23,456.00"\n$ -\n', '123456.00'],
  ])('reads %j', async (sheet, loss) => {
    expect((await preview(ONE, sheet)).totals).toEqual({ loss })
  })

  it.each([
    ['id;loss\na;1.230\n', 'INVALID_FILE', /B2.*could mean 1.230 or 1230/],
    ['id,loss\na,1.000\n', 'INVALID_FILE', /B2.*could mean/],
    ['id;loss\na;1.5\nb;2,5\n', 'INVALID_FILE', /B3.*B2.*one decimal mark/],
    ['id,loss\na,1,234.50\n', 'INVALID_FILE', /C2 is beyond/],
    ['loss\n$5\n€6\n', 'INVALID_FILE', /A3.*one currency/],
    ['loss\n1.23457E+11\n', 'INVALID_FILE', /A2.*rounded/],
    ['revenue,staff\n1,2\n', 'INVALID_FILE', /A1 is "revenue", and no column is headed "loss"/],
    ['loss,Loss\n1,2\n', 'INVALID_FILE', /A1 and B1/],
    ['id,loss\n"a,1\nb,2\n', 'INVALID_FILE', /Row 2 has a stray quote/],
    ['id,loss\na,1\nb,2\nTotal,4\n', 'INVALID_FILE', /A4.*summary/],
    ['id,loss\na,1\nb,2\nTotal losses,4\n', 'INVALID_FILE', /A4.*summary/],
    ['id,loss\na,1\nb,2\n,3\n', 'INVALID_FILE', /B4.*equals the sum/],
    ['loss\n1\n2\n4\n8\n15\n', 'INVALID_FILE', /A6.*equals the sum/],
    ['', 'INVALID_FILE', /empty/],
    ['id,loss\na,\n', 'NOT_A_NUMBER', /B2.*empty/],
    ['loss\n1000000.01\n', 'OUT_OF_RANGE', /A2.*outside/],
    ['loss\n0.125\n', 'OUT_OF_RANGE', /A2.*2 decimals/],
    ['loss\n0.333333333333333\n', 'OUT_OF_RANGE', /A2.*2 decimals/],
  ] as const)('refuses %j', async (sheet, code, message) => {
    await expect(preview(ONE, sheet)).rejects.toThrow(failure(code, message))
  })

  it.each(['5%', '1.2.3', '12 34', '-', '(-5)', '5k', '5 MIO', '10²', '0x10', 'NaN', '$'])(
    'takes %s for no number',
    async (cell) => {
      await expect(preview(ONE, `loss\n${cell}\n`)).rejects.toThrow(failure('NOT_A_NUMBER', /A2/))
    },
  )

  it('takes a stated decimal mark', async () => {
    const read = (decimalMark: '.' | ',', cell: string) =>
      preview(ONE, `id;loss\na;${cell}`, { decimalMark })
    expect((await read('.', '1.230')).totals.loss).toBe('1.23')
    expect((await read(',', '1.230')).totals.loss).toBe('1230.00')
    await expect(read(',', '1.5')).rejects.toThrow(
      failure('NOT_A_NUMBER', /"," as its decimal mark/),
    )
  })

  it.each([
    ['loss\n10\n20\n30\n', /Counted row 4/],
    ['loss\n1\n\n5\n7\n', /empty cells.*row 3/],
    ['id,loss\nTotal Oil,1\nb,5\nc,7\n', /A2.*counted/],
    ['loss,rating\n5,Good\n5,Average\n7,Poor\n', /^Left out the other columns: "rating".$/],
  ])('counts %j with a note', async (sheet, note) => {
    expect(await preview(ONE, sheet)).toMatchObject({ rows: 3, notes: expect.stringMatching(note) })
  })

  it('fills empty cells with defaults, and holds to categories and maxRows', async () => {
    const columns = { loss: { ...LOSS, default: 1 }, cover: { categories: ['Total', 'Part'] } }
    const read = (rows: string) =>
      preview({ parties: 2, maxRows: 2, columns }, `cover,loss\n${rows}`)
    expect(await read('total,\nPart,5')).toMatchObject({
      totals: { loss: '6.00' },
      notes: 'Took 1 empty cell of "loss" as 1.00.',
    })
    await expect(read('None,5')).rejects.toThrow(failure('OUT_OF_RANGE', /A2.*"Total", "Part"/))
    await expect(read('Part,1\nPart,5\nPart,7')).rejects.toThrow(failure('LIMIT_EXCEEDED', /B4/))
  })
})

describe('xlsx', () => {
  it('reads stored numbers, text and booleans from the worksheet with the columns', async () => {
    const Data = [
      ['Title'],
      [],
      [null, 'assuré', 'loss'],
      [null, true, 1234.5],
      [null, 'No', '(250)'],
    ]
    const results = await preview(TWO, xlsxFile({ Notes: [['Read me']], Data }))
    expect(results.totals).toEqual({ loss: '984.50', assuré: '1' })
  })

  it('drops the tails of binary fractions', async () => {
    const sheet = column({ raw: '><v>7.0000000000000007E-2</v>' }, 1000.1 - 1000, 0.1 + 0.2 - 0.3)
    expect((await preview(ONE, sheet)).totals.loss).toBe('0.17')
  })

  it.each([
    ['t="e"><f>1/0</f><v>#DIV/0!</v>', failure('NOT_A_NUMBER', /A3.*"#DIV/)],
    ['><f>1+1</f><v/>', failure('INVALID_FILE', /A3.*without its value/)],
    ['><f>1+1</f>', failure('INVALID_FILE', /A3.*without its value/)],
  ])('does not take the formula %s as empty', async (raw, error) => {
    await expect(preview(ONE, column(1, { raw }))).rejects.toThrow(error)
  })

  it('asks which worksheet is meant', async () => {
    const file = xlsxFile({ May: [['loss'], [1]], June: [['loss'], [2]] })
    await expect(preview(ONE, file)).rejects.toThrow(failure('INVALID_FILE', /"May", "June"/))
    expect((await preview(ONE, file, { worksheet: 'june' })).totals.loss).toBe('2.00')
  })

  it('matches a stored number to one category only', async () => {
    const study = { parties: 2, columns: { loss: { categories: ['01', '2.1', '2.10'] } } }
    expect((await preview(study, column(1, '2.10'))).counts?.loss.map(({ rows }) => rows)).toEqual([
      1, 0, 1,
    ])
    await expect(preview(study, column(2.1))).rejects.toThrow(
      failure('INVALID_FILE', /"2.1" or "2.10"/),
    )
  })

  it('bounds what a small file can unpack to', async () => {
    const noise = Uint8Array.from(new Random(1).ints(200_000, 0, 255))
    const bomb = Buffer.from(zipSync({ 'xl/workbook.xml': noise }))
    bomb.writeUInt32LE(2 ** 27 + 1, bomb.lastIndexOf('PK\x01\x02') + 24)
    const corner = xlsxFile({ Data: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' })
    for (const file of [bomb, corner, xlsxFile({ Data: '<row r="4000000000"/>' })]) {
      await expect(preview(ONE, file)).rejects.toThrow(failure('LIMIT_EXCEEDED', /more than/))
    }
  })

  it('fails only with its own errors on damaged files', async () => {
    const random = new Random(1)
    const file = column(1, 5)
    const names = new Set<string>()
    for (let trial = 0; trial < 200; trial++) {
      await preview(ONE, random.damage(file)).catch((error) => names.add(error.name))
    }
    expect([...names]).toEqual(['CipherloomError'])
  })
})

it('names the row and key of a bad object', async () => {
  await expect(preview(ONE, [{ Loss: 1n }, { loss: Number.NaN }])).rejects.toThrow(
    failure('NOT_A_NUMBER', /rows\[1\]\["loss"\]/),
  )
  await expect(preview(ONE, [{ cost: 1 }])).rejects.toThrow(
    failure('INVALID_ARGUMENT', /No row has "loss"/),
  )
})
