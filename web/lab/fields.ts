// One description of each setting serves its control and the checks on typed or linked values.
import { parameterSetNames, type Scheme } from 'cipherloom/analysis'
import { formatCount } from '../shared/format.js'
import { DEFAULTS, droppableBits, kindOf, type SettingName, type Settings } from './settings.js'

export interface ChoiceField {
  readonly label: string
  /** The text of each value. */
  readonly choices: Readonly<Record<string, string>>
}

export interface NumberField {
  readonly label: string
  readonly least: number
  readonly most: number
  /** The step of the number input's arrows. A step of 1 allows whole numbers only. */
  readonly step: number
  /** Where the slider stops. Typing reaches the values between. */
  stops(settings: Settings): number[]
  readonly onlyFor?: Scheme['kind']
}

export interface BitsField {
  readonly label: string
  readonly bitCount: number
}

export type Field = (ChoiceField | NumberField | BitsField) & {
  /** The id of the one view that has this setting. */
  readonly onlyIn?: string
}

const span = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, at) => first + at)
const powers = (first: number, last: number) => span(first, last).map((bits) => 2 ** bits)
const whole = (least: number, most: number) => ({ least, most, step: 1 })

export const FIELDS: Readonly<Record<SettingName, Field>> = {
  scheme: {
    label: 'Scheme',
    choices: Object.fromEntries(parameterSetNames.map((name) => [name, name])),
  },
  n: {
    label: 'Dimension n',
    ...whole(1, 32768),
    stops: (settings) =>
      ['newhope', 'bfv'].includes(kindOf(settings))
        ? powers(6, 14)
        : span(1, 64).map((step) => 32 * step),
  },
  q: {
    label: 'Modulus q',
    ...whole(16, 2 ** 52),
    stops: (settings) => (kindOf(settings) === 'bfv' ? powers(20, 52) : powers(8, 31)),
  },
  sigma: {
    label: 'Noise width σ',
    least: 0.5,
    most: 20,
    step: 0.01,
    stops: () => span(5, 200).map((tenths) => tenths / 10),
  },
  noise: {
    label: 'Noise',
    choices: {
      published: 'As published',
      'discrete-gaussian': 'Discrete Gaussian',
      'rounded-gaussian': 'Rounded Gaussian',
    },
  },
  multiplications: {
    label: 'Multiplications',
    ...whole(0, 65536),
    stops: () => [0, ...powers(0, 10)],
    onlyFor: 'gsw',
  },
  plainModulus: {
    label: 'Plain modulus p',
    ...whole(2, 2 ** 32),
    stops: () => powers(1, 20),
    onlyFor: 'bfv',
  },
  weightBound: {
    label: 'Largest weight',
    ...whole(0, 2 ** 15 - 1),
    stops: ({ plainModulus }) => [0, ...powers(0, 14).filter((bound) => bound <= plainModulus / 2)],
    onlyFor: 'bfv',
  },
  method: {
    label: 'Approximation',
    choices: { exact: 'None', drum: 'DRUM', round: 'Rounding' },
  },
  droppedBits: {
    label: 'Dropped bits α',
    ...whole(0, 50),
    stops: ({ q }) => span(0, droppableBits(q)),
  },
  mode: { label: 'Simulation', choices: { real: 'Real encryption', fast: 'Fast: errors only' } },
  trials: {
    label: 'Trials',
    ...whole(100, 1e10),
    stops: () => span(3, 8).flatMap((digits) => [1, 2, 5].map((lead) => lead * 10 ** digits)),
  },
  set: {
    label: 'Parameters',
    choices: { SHIELD: "SHIELD's", default: 'Secure default' },
    onlyIn: 'zero-error',
  },
  key: {
    label: 'Encrypted with',
    choices: { secret: 'The secret key', public: 'The public key' },
    onlyIn: 'zero-error',
  },
  bits: { label: 'Bits to multiply by', bitCount: DEFAULTS.bits.length, onlyIn: 'zero-error' },
  axis: { label: 'Vertical scale', choices: { linear: 'Linear', log: 'Logarithmic' } },
}

export const SETTING_NAMES = Object.keys(FIELDS) as SettingName[]

/** The value that the text stands for, if the field allows it. */
export function parseValue(field: Field, text: string): string | number | undefined {
  if ('choices' in field) return Object.hasOwn(field.choices, text) ? text : undefined
  if ('bitCount' in field) {
    return text.length === field.bitCount && /^[01]+$/.test(text) ? text : undefined
  }
  // Number() reads a blank as 0.
  const value = text.trim() === '' ? Number.NaN : Number(text)
  const isAllowed = field.step !== 1 || Number.isInteger(value)
  return isAllowed && value >= field.least && value <= field.most ? value : undefined
}

/** Finishes the sentence "It must be …". */
export function ruleOf(field: Field): string {
  if ('choices' in field) return `one of ${Object.keys(field.choices).join(', ')}`
  if ('bitCount' in field) return `${field.bitCount} digits, each 0 or 1`
  const kind = field.step === 1 ? 'a whole number' : 'a number'
  return `${kind} from ${field.least} to ${formatCount(field.most)}`
}
