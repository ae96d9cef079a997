import { describe, expect, it } from 'vitest'
import { MAX_INPUTS } from '../../ts/formats/input-limits.js'
import { readInputs } from '../../ts/formats/inputs.js'
import { failure } from '../support/errors.js'

async function read(
  file: string | Uint8Array,
  shape = [1, 3],
  range: [number, number] = [-10, 10],
): Promise<{ rows: number[][]; notes: string }> {
  const bytes = typeof file === 'string' ? Buffer.from(file) : file
  const { inputs, notes } = await readInputs(bytes, 'data.csv', { shape, range })
  return { rows: inputs.map((input) => [...input]), notes: notes.join(' ') }
}

describe('CSV', () => {
  const plain = '1.5,2,-3\n4,0.25,6\n'
  const utf16 = Buffer.from(`\ufeffa\tb\tc\r\n${plain.replaceAll(',', '\t')}`, 'utf16le')

  it.each([
    ['plain rows', plain],
    ['a header', `a,b,c\n${plain}`],
    ['a title with other punctuation', `Run; 3 of 4\n\nlength (cm),b,c\n${plain}`],
    ['a header in Windows-1252', Buffer.from(`Länge,Höhe,Öl\n${plain}`, 'latin1')],
    ['pixel names', `1x1,1x2,1x3\n${plain}`],
    ['a byte-order mark and CRLF', '\ufeff1.5,2,-3\r\n4,0.25,6'],
    ['mixed line ends and empty rows', '\n1.5,2,-3\r,,\r\n\n4,0.25,6\n \n'],
    ['UTF-16', utf16],
    ['big-endian UTF-16', Buffer.from(utf16).swap16()],
    ['semicolons and decimal commas', 'a;b;c\n1,5;2;-3\n4;0,25;6\n'],
    ['quoted decimal commas', '"1,5",2,-3\n4,"0,25",6\n'],
    ["Excel's sep line", 'sep=|\n1.5|2|-3\n4|.25|6\n'],
    ['spaces, tabs and a typeset minus', '1.5,\t+2, \u22123\n4 ,0.25,\u00a06\n'],
    ['empty columns at the edges', ',a,b,c,\n,1.5,2,-3,\n,4,0.25,6,\n'],
    ["pandas's index", ',0,1,2\n0,1.5,2,-3\n1,4,0.25,6\n'],
    [
      "numpy.savetxt's output",
      '# 2 rows\n 1.5e+00  2.0e+00 -3.0e+00\n 4.0e+00  2.5e-01  6.0e+00\n',
    ],
  ])('reads %s', async (_, file) => {
    expect((await read(file)).rows).toEqual([
      [1.5, 2, -3],
      [4, 0.25, 6],
    ])
  })

  it.each([
    ['a row', '1,2,3,4,5.5,6'],
    ['a grid', '1,2,3\n4,5.5,6'],
    ['a column', 'pixel\n1\n2\n3\n4\n5.5\n6'],
    ['a column with decimal commas', '1\n2\n3\n4\n5,5\n6'],
    ['a grid under numbered columns', '0,1,2\n1,2,3\n4,5.5,6'],
  ])('reads one image as %s', async (_, file) => {
    expect((await read(file, [1, 1, 2, 3])).rows).toEqual([[1, 2, 3, 4, 5.5, 6]])
  })

  it('reads a square grid for a flattened image', async () => {
    const { rows } = await read('1,2,3,4,5,6,7,8\n'.repeat(8), [1, 64])
    expect(rows).toEqual([Array.from({ length: 64 }, (_, i) => (i % 8) + 1)])
  })

  it('reads pairs as pairs when the model takes two values', async () => {
    expect((await read('1,5\n2,5', [1, 2])).rows.join(' ')).toBe('1,5 2,5')
  })

  it('says what it made of a first row that numbers the columns', async () => {
    const file = '0,1,2\n1,1,0'
    expect(await read(file, [3], [0, 1])).toEqual({
      rows: [[1, 1, 0]],
      notes: expect.stringContaining('Skipped line 1'),
    })
    const { rows, notes } = await read(file, [3], [0, 2])
    expect(rows).toHaveLength(2)
    expect(notes).toContain('If it is a header, remove it')
  })

  it('reads 1,234 as a fraction only where nothing else can be meant', async () => {
    expect((await read('1,234;2;3')).rows).toEqual([[1.234, 2, 3]])
    expect((await read('1,234;2,5;3', [3], [0, 9999])).rows).toEqual([[1.234, 2.5, 3]])
    expect((await read('1.234,2,3', [3], [0, 9999])).rows).toEqual([[1.234, 2, 3]])
    for (const file of ['1,234;2;3', '1.234;2;3', '"1,234",2,3']) {
      await expect(read(file, [3], [0, 9999])).rejects.toThrow(
        failure('INVALID_FILE', /Line 1, column 1 .* could mean 1.234 or 1234/),
      )
    }
  })

  it.each([
    ['a,b,c\n\n1,2,3\n4,50,6', 'OUT_OF_RANGE', /^data.csv: Line 4, column 2 is 50, .* -10 to 10/],
    ['"a\nb",c,d\n1,,3', 'NOT_A_NUMBER', /Line 3, column 2 is empty/],
    ['1,two,3\n4,5,6', 'NOT_A_NUMBER', /Line 1, column 2 is "two"/],
    ['1,0x2,3', 'NOT_A_NUMBER', /column 2 is "0x2"/],
    ['1,1e999,3', 'NOT_A_NUMBER', /column 2 is Infinity/],
    ['NaN,NaN,NaN\n1,2,3', 'NOT_A_NUMBER', /Line 1, column 1 is "NaN"/],
    ['1,2,3\n#N/A,5,6', 'NOT_A_NUMBER', /Line 2, column 1 is "#N\/A"/],
    ['1,5;2.5;3', 'INVALID_FILE', /column 2 .* one decimal mark/],
    ['1,2,\n4,5,6', 'INVALID_FILE', /Line 1 has 2 cells, but line 2 has 3/],
    ['a,b,c\n1,2,\n4,5,', 'INVALID_FILE', /Line 2 has 2 cells, but line 1 has 3/],
    ['7,1,2,3\n8,4,5,6', 'INVALID_FILE', /2 rows of 4 values.* label/],
    ['about 1\n2\n3', 'INVALID_FILE', /holds 2 values.*Skipped line 1/],
    ['1\n2\n3\n4\n5\n6', 'INVALID_FILE', /holds 6 values, but the model takes 3/],
    ['1,2,3\n4,"5,6', 'INVALID_FILE', /Line 2 has a stray quote/],
    ['a,b,c', 'INVALID_FILE', /no numbers/],
  ] as const)('refuses %j', (file, code, message) =>
    expect(read(file)).rejects.toThrow(failure(code, message)),
  )

  it('tells how to scale pixels, and does not do it', () =>
    expect(read('0,128,255', [3], [0, 1])).rejects.toThrow(failure('OUT_OF_RANGE', /by 255/)))

  it.each([1, 1000])('refuses %i inputs over the limit', (extra) =>
    expect(read('1,2,3\n'.repeat(MAX_INPUTS + extra))).rejects.toThrow(
      failure('LIMIT_EXCEEDED', /100000 inputs/),
    ),
  )
})
