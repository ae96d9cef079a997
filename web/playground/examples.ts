import type { Draft, InputDraft } from './job.js'

export interface Example extends Draft {
  readonly title: string
  readonly note: string
}

function input(
  name: string,
  type: InputDraft['type'],
  [min, max]: readonly [string, string],
  values: string,
): InputDraft {
  const { length } = values.split(',')
  return { name, type, min, max, length: length > 1 ? String(length) : '', values }
}

const DEFAULTS = { tolerance: '', hideModel: false }

export const EXAMPLES: readonly Example[] = [
  {
    ...DEFAULTS,
    title: 'Dot product and square',
    note: 'A weighted score of eight private numbers. Change the tolerance and watch the sizes.',
    formula: 'w = [0.5, -0.25, 0.75, 1, -1, 0.1, 0.3, -0.6]\ndot(x, w) ** 2',
    inputs: [input('x', 'real', ['-10', '10'], '3, -1.5, 4, 1, -5, 9, 2.5, 6')],
    tolerance: '0.01',
  },
  {
    ...DEFAULTS,
    title: 'Polynomial',
    note: 'Encrypted values only add and multiply, so a curve such as the sigmoid becomes a polynomial.',
    formula: '// Close to 1 / (1 + exp(-x))\n0.5 + 0.235 * x - 0.0122 * x ** 3 + 0.00033 * x ** 5',
    inputs: [input('x', 'real', ['-4', '4'], '-3, -1, 0, 2')],
    tolerance: '0.001',
  },
  {
    ...DEFAULTS,
    title: 'Mean and variance',
    note: 'Lines can name values, and the last line can give several outputs.',
    formula: 'mean = sum(x) / 8\nvariance = sum((x - mean) ** 2) / 8\n{ mean, variance }',
    inputs: [input('x', 'real', ['0', '100'], '20, 40, 40, 40, 50, 50, 70, 90')],
    tolerance: '0.01',
  },
  {
    ...DEFAULTS,
    title: '8-bit comparison',
    note: 'The answer is 1 or 0. A comparison is a polynomial of high degree, so planning it takes some seconds.',
    formula: 'bid > reserve',
    inputs: [
      input('bid', 'integer', ['0', '255'], '200'),
      input('reserve', 'integer', ['0', '255'], '199'),
    ],
  },
  {
    ...DEFAULTS,
    title: 'Wide integers',
    note: 'Integers stay exact past 2 ** 53: this product of two 64-bit numbers keeps all its digits.',
    formula: 'a * b + 1',
    inputs: [
      input('a', 'integer', ['0', '2 ** 64 - 1'], '18446744073709551615'),
      input('b', 'integer', ['0', '2 ** 64 - 1'], '12345678901234567890'),
    ],
  },
  {
    ...DEFAULTS,
    title: 'Hidden formula',
    note: "A reply's noise can tell a client about the weights. The last step here drowns it in fresh noise.",
    formula: 'weights = [3, -2, 5, 7]\nscore = dot(answers, weights) + 40',
    inputs: [input('answers', 'integer', ['0', '100'], '80, 15, 42, 67')],
    hideModel: true,
  },
  {
    ...DEFAULTS,
    title: 'Refused',
    note: 'This reaches 10 ** 16 and asks for two decimals, so it is refused with advice. Try a range from -1 to 1.',
    formula: 'x ** 16',
    inputs: [input('x', 'real', ['-10', '10'], '0.9')],
    tolerance: '0.01',
  },
]
