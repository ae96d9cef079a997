// Mutations that know nothing of a format, or only that it is text.
import { type Dice, pick } from './campaign.js'

export const WHOLE_NUMBERS = [
  0,
  1,
  2,
  3,
  4,
  7,
  16,
  31,
  32,
  53,
  64,
  120,
  127,
  128,
  255,
  256,
  1000,
  1024,
  4096,
  2 ** 15,
  2 ** 16 - 1,
  2 ** 16,
  2 ** 20,
  2 ** 24,
  2 ** 30,
  2 ** 31 - 1,
  2 ** 31,
  -2,
  -1,
]
export const REAL_NUMBERS = [
  0,
  -0,
  0.5,
  1,
  -1,
  1 - 2 ** -53,
  2 ** -30,
  2 ** -149,
  1e-300,
  Number.MIN_VALUE,
  2 ** 31,
  2 ** 32,
  2 ** 53,
  -(2 ** 53),
  2 ** 64,
  3e38,
  -3e38,
  1e300,
  Number.MAX_VALUE,
  -Number.MAX_VALUE,
  Infinity,
  -Infinity,
  NaN,
]
const NUMERALS = [
  ...[...WHOLE_NUMBERS, ...REAL_NUMBERS].map(String),
  ...['1e999999999', '1e-999999999', '0e999999999', '9'.repeat(400), `0.${'0'.repeat(5000)}1`],
  ...[
    '1,000.5',
    '1.000,5',
    '(5)',
    '5-',
    '$5',
    '5%',
    '1 000',
    '0x10',
    '\xd9\xa3',
    'null',
    '[]',
    '{}',
  ],
]
const MARKS = [
  ...'",;\t|\n\r\0<>/&=[]{}: \xff',
  ...[
    '',
    '""',
    '\xef\xbb\xbf',
    '\xff\xfe',
    'sep=;\n',
    'Total',
    '__proto__',
    'constructor',
    'null',
    'true',
  ],
  ...['XFD1048576', 'ZZZZZZZ1', 'A99999999999', '&#0;', '&#x110000;', '<![CDATA[', '<!--', '../'],
]

/** `removed` bytes at `at` give way to `inserted`. */
export interface Splice {
  readonly at: number
  readonly removed: number
  readonly inserted: Uint8Array
}

export function spliced(bytes: Uint8Array, { at, removed, inserted }: Splice): Buffer {
  return Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + removed)])
}

/** Half of the places are near the start, where headers are. */
export function blindSplice(bytes: Uint8Array, dice: Dice): Splice {
  const at = dice(Math.min(bytes.length, pick(dice, [160, Infinity])) || 1)
  const length = Math.min(pick(dice, [1, 1, 2, 4, 8, 64, 4096]), bytes.length - at)
  const elsewhere = bytes.subarray(dice(bytes.length - length + 1)).subarray(0, length)
  const filled = Buffer.alloc(length, pick(dice, [0, 255, 127, dice(256)]))
  const flipped = Uint8Array.of(bytes[at] ^ (1 << dice(8)))
  const [removed, inserted] = pick<[number, Uint8Array]>(dice, [
    [1, flipped],
    [1, flipped],
    [length, filled],
    [length, filled],
    [length, elsewhere],
    [0, elsewhere],
    [length, new Uint8Array()],
    [bytes.length - at, new Uint8Array()],
  ])
  return { at, removed, inserted }
}

export const mutateBytes = (bytes: Uint8Array, dice: Dice): Buffer =>
  spliced(bytes, blindSplice(bytes, dice))

/** Replaces, moves or repeats a number, a word, a quoted value, a tag or a line. */
export function mutateText(bytes: Uint8Array, dice: Dice): Buffer {
  const text = Buffer.from(bytes).toString('latin1')
  const number = /-?\d[\d.]*/g
  const pattern = pick(dice, [
    number,
    number,
    /\w+|\W/g,
    /"[^"]*"|[^,;\n]+/g,
    /<[^<]*|\[[^[\]]*\]|\{[^{}]*\}|^.*\n/gm,
  ])
  const tokens = [...text.matchAll(pattern)]
  if (tokens.length === 0) return mutateBytes(bytes, dice)
  const { 0: token, index: at } = pick(dice, tokens)
  const repeated = token.repeat(Math.min(pick(dice, [0, 2, 300, 20_000]), 2 ** 18 / token.length))
  const [numeral, mark] = [pick(dice, NUMERALS), pick(dice, MARKS)]
  const choices =
    pattern === number ? [numeral] : [numeral, mark, mark + token, pick(dice, tokens)[0], repeated]
  return spliced(bytes, {
    at,
    removed: token.length,
    inserted: Buffer.from(pick(dice, choices), 'latin1'),
  })
}
