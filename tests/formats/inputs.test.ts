import { describe, expect, it } from 'vitest'
import { MAX_INPUT_FILE_BYTES, MAX_VALUES } from '../../ts/formats/input-limits.js'
import { type InputTarget, readInputs } from '../../ts/formats/inputs.js'
import { CipherloomError } from '../../ts/runtime/errors.js'
import { failure } from '../support/errors.js'
import { Random } from '../support/random.js'
import { jpegOfBlocks, pngFile } from './support/image-files.js'
import { type NpySpec, npyFile } from './support/npy-file.js'
import { odsFile, odsNumber, odsRow } from './support/ods-file.js'
import { xlsxFile } from './support/xlsx-file.js'

const TARGET: InputTarget = { shape: [1, 1, 2, 3], range: [-200, 300] }
const SIX = [1, 2, 3, 4, 5, 6]

async function read(file: string | Uint8Array, name: string, target = TARGET): Promise<number[][]> {
  const bytes = typeof file === 'string' ? Buffer.from(file, 'latin1') : file
  return (await readInputs(bytes, name, target)).inputs.map((input) => [...input])
}

describe('a workbook', () => {
  it('holds inputs below a header, beside empty worksheets', async () => {
    const second = [1.234, -2, 3, 4, 5, 6]
    const file = xlsxFile({
      Empty: [],
      Data: [['Title'], [...'abcdef'], SIX, [], ['# a note'], second.with(1, '-2,0')],
    })
    expect(await read(file, 'a.xlsx', { ...TARGET, range: [-9, 9999] })).toEqual([SIX, second])
    const cells = SIX.map((value) => odsNumber(value)).join('')
    expect(await read(odsFile({ Data: odsRow(cells) }), 'a.ods')).toEqual([SIX])
  })

  it.each([
    [{ A: [SIX], B: [SIX] }, failure('INVALID_FILE', /"A" and "B"/)],
    [{ A: [SIX, [], [1, null, 3, 4, 5, 6]] }, failure('NOT_A_NUMBER', /Line 3, column 2 is empty/)],
    [{ A: [['1.234', 0.5, 3, 4, 5, 6]] }, failure('INVALID_FILE', /1.234 or 1234/)],
    [{ A: [] }, failure('INVALID_FILE', /no numbers/)],
  ])('is refused with %j', (worksheets, error) =>
    expect(read(xlsxFile(worksheets), 'a.xlsx', { ...TARGET, range: [0, 9999] })).rejects.toThrow(
      error,
    ),
  )
})

describe('features with ranges of their own', () => {
  const target: InputTarget = {
    shape: [2],
    range: [0, 99],
    ranges: [
      [0, 0.1],
      [18, 99],
    ],
  }

  it.each([5, 100])('name the cell and its own range for %d', (age) =>
    expect(read(`debt,age\n0,20\n0,${age}`, 'a.csv', target)).rejects.toThrow(
      failure(
        'OUT_OF_RANGE',
        new RegExp(`Line 3, column 2 is ${age}, outside this feature's range of 18 to 99`),
      ),
    ),
  )

  it('take the float32 nearest to a bound as that bound', async () => {
    const data = new Uint8Array(Float32Array.of(0, 20, 0.1, 20).buffer)
    const file = npyFile({ descr: '<f4', shape: [2, 2], data })
    expect(await read(`[${Math.fround(0.1)}, 20]`, 'a.json', target)).toEqual([[0.1, 20]])
    expect(await read(file, 'a.npy', target)).toEqual([
      [0, 20],
      [0.1, 20],
    ])
  })
})

it('refuses infinity in a range that is wider than float32', () =>
  expect(read('[1e999]', 'a.json', { shape: [1], range: [0, 1e39] })).rejects.toThrow(
    failure('NOT_A_NUMBER', /Infinity/),
  ))

describe('JSON', () => {
  it.each([
    ['[1, 2, 3, 4, 5, 6]', 1],
    ['\xef\xbb\xbf[[1, 2, 3], [4, 5, 6]]', 1],
    ['[[[[1, 2, 3], [4, 5, 6]]]]', 1],
    ['{ "label": 7, "pixels": [1, 2, 3, 4, 5, 6] }', 1],
    ['[[1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6]]', 2],
    ['[[[1, 2, 3], [4, 5, 6]], [[1, 2, 3], [4, 5, 6]]]', 2],
  ])('reads %s', async (text, count) => {
    expect(await read(text, 'a.json')).toEqual(new Array(count).fill(SIX))
  })

  it.each([
    ['[[1, 2, 3], [4, 500, 6]]', 'OUT_OF_RANGE', /at \[1\]\[1\] is 500/],
    ['[[1, 2, 3], [4, null, 6]]', 'NOT_A_NUMBER', /at \[1\]\[1\] is null/],
    ['[1, "2", 3, 4, 5, 6]', 'NOT_A_NUMBER', /at \[1\] is the text "2"/],
    ['[[1, 2, 3], [4, 5]]', 'INVALID_FILE', /\[1\] has 2 items, but \[0\] has 3/],
    ['[[1, 2], [3, 4], [5, 6]]', 'INVALID_FILE', /axes in the model's order/],
    ['[1, 2, 3]', 'INVALID_FILE', /holds 3 values, but the model takes 6/],
    ['{ "a": [1], "b": [2] }', 'INVALID_FILE', /exactly one list/],
    ['[1,\n2\n3]', 'INVALID_FILE', /not valid JSON on line 3/],
    ['[]', 'INVALID_FILE', /no numbers/],
    [`${'['.repeat(20)}${']'.repeat(20)}`, 'INVALID_FILE', /nested more than 16/],
  ] as const)('refuses %j', (text, code, message) =>
    expect(read(text, 'a.json')).rejects.toThrow(failure(code, message)),
  )
})

describe('.npy', () => {
  const signed = [1, -2, 3, -128, 127, 0]
  const unsigned = [1, 2, 3, 128, 255, 0]
  const fractions = [1, -2, 0.5, 0, 1.5, 256]
  const plain: NpySpec = { descr: '<f4', shape: [2, 3], data: Float32Array.from(SIX) }

  it.each([
    ['b1', Uint8Array.of(1, 0, 0, 1, 1, 0), [1, 0, 0, 1, 1, 0]],
    ['i1', Int8Array.from(signed), signed],
    ['i2', Int16Array.from(signed), signed],
    ['i4', Int32Array.from(signed), signed],
    ['i8', BigInt64Array.from(signed, BigInt), signed],
    ['u1', Uint8Array.from(unsigned), unsigned],
    ['u2', Uint16Array.from(unsigned), unsigned],
    ['u4', Uint32Array.from(unsigned), unsigned],
    ['u8', BigUint64Array.from(unsigned, BigInt), unsigned],
    ['f2', Uint16Array.of(0x3c00, 0xc000, 0x3800, 0, 0x3e00, 0x5c00), fractions],
    ['f4', Float32Array.from(fractions), fractions],
    ['f8', Float64Array.from(fractions), fractions],
  ])('reads %s in both byte orders', async (code, data, expected) => {
    const swapped = new Uint8Array(data.buffer).map(
      (_, i, bytes) => bytes[i ^ (data.BYTES_PER_ELEMENT - 1)],
    )
    expect(await read(npyFile({ ...plain, descr: `<${code}`, data }), 'a.npy')).toEqual([expected])
    const bigEndian = npyFile({ ...plain, descr: `>${code}`, data: swapped })
    expect(await read(bigEndian, 'a.npy')).toEqual([expected])
  })

  it.each([1, 2, 3])('reads a batch in Fortran order in version %i', async (version) => {
    const data = Float32Array.of(1, 10, 4, 40, 2, 20, 5, 50, 3, 30, 6, 60)
    const file = npyFile({ ...plain, shape: [2, 1, 2, 3], data, fortranOrder: true, version })
    expect(await read(file, 'a.npy')).toEqual([SIX, SIX.map((value) => 10 * value)])
  })

  it('takes the float32 nearest to a bound as that bound', async () => {
    const file = npyFile({ ...plain, shape: [2], data: Float32Array.of(-0.1, 0.1) })
    expect(await read(file, 'a.npy', { shape: [2], range: [-0.1, 0.1] })).toEqual([[-0.1, 0.1]])
  })

  it.each([
    [{ data: Float32Array.from(SIX).with(4, Number.NaN) }, 'NOT_A_NUMBER', /\[1, 1\] is NaN/],
    [{ descr: '|O' }, 'INVALID_FILE', /dtype is "\|O"/],
    [{ descr: '<c8' }, 'INVALID_FILE', /astype/],
    [{ version: 4 }, 'INVALID_FILE', /version is 4/],
    [{ shape: [2, 4] }, 'INVALID_FILE', /cut short/],
    [{ shape: [2 ** 20, 2 ** 20] }, 'LIMIT_EXCEEDED', /16777216 values/],
  ] as const)('refuses %j', (changes, code, message) =>
    expect(read(npyFile({ ...plain, ...changes }), 'a.npy')).rejects.toThrow(
      failure(code, message),
    ),
  )
})

describe('any file', () => {
  it('is read by its contents, whatever its name', async () => {
    const target: InputTarget = { ...TARGET, range: [0, 255] }
    expect(await read(pngFile({ width: 3, samples: SIX }), 'a.jpg', target)).toEqual([SIX])
    expect(await read(JSON.stringify(SIX), 'a.txt', target)).toEqual([SIX])
  })

  it('keeps its numbers under invert, and says so', async () => {
    const result = await readInputs(Buffer.from(SIX.join()), 'a.csv', TARGET, { invert: true })
    expect(result).toEqual({
      inputs: [Float64Array.from(SIX)],
      notes: [expect.stringContaining('images only')],
    })
  })

  it.each([
    ['a.xlsx', 'PK\x03\x04', /damaged/],
    ['a.npz', 'PK\x03\x04', /as .npy/],
    ['a.png', 'RIFF\x10\0\0\0WEBPVP8 ', /Save it as PNG or JPEG/],
    ['a.csv.gz', '\x1f\x8b\x08\0', /gzip/],
    ['a.png', '<!doctype html>', /not PNG/],
    ['a.bin', '\x01\0\x02\0', /not PNG/],
    ['a.csv', '', /empty/],
  ])('is refused as %s if it starts with %j', (name, start, message) =>
    expect(read(start, name)).rejects.toThrow(failure('INVALID_FILE', message)),
  )

  it('is refused when it has too many bytes or values', async () => {
    await expect(read(new Uint8Array(MAX_INPUT_FILE_BYTES + 1), 'a.csv')).rejects.toThrow(
      failure('LIMIT_EXCEEDED', /64 MiB/),
    )
    await expect(read(`[${'0,'.repeat(MAX_VALUES)}0]`, 'a.json')).rejects.toThrow(
      failure('LIMIT_EXCEEDED', /16777216 values/),
    )
  })

  it.each([
    ['a.png', pngFile({ width: 3, samples: SIX, interlaced: true })],
    ['a.jpg', jpegOfBlocks([[10, 200]], 6)],
    ['a.npy', npyFile({ descr: '<f4', shape: [2, 3], data: Float32Array.from(SIX) })],
    ['a.json', Buffer.from('{"x": [[1, 2, 3], [4, 5.5, 6]]}')],
    ['a.csv', Buffer.from(',a,b,c\n0,1,2,3\n1,"4",5.5,6\n')],
  ])('like %s gives valid inputs or a CipherloomError after random damage', async (name, file) => {
    const random = new Random(7)
    const isValid = (input: number[]): boolean =>
      input.length === 6 && input.every((value) => value >= -200 && value <= 300)
    let refused = 0
    for (let i = 0; i < 1000; i++) {
      const outcome = await read(random.damage(file), name).catch((error: unknown) => error)
      if (Array.isArray(outcome)) {
        expect(outcome.length > 0 && outcome.every(isValid)).toBe(true)
      } else {
        expect(outcome).toBeInstanceOf(CipherloomError)
        refused++
      }
    }
    expect(refused).toBeGreaterThan(0)
  })
})
