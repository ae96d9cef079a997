// From the form's text to what the library takes. The library checks ranges and lengths itself.
import type { CompileOptions, InputType } from 'cipherloom/program'
import { readFormula, readScalar } from './formula/read.js'
import { Refusal } from './formula/refusal.js'
import { checkName } from './formula/syntax.js'
import type { Formula, Scalar } from './formula/types.js'

/** Every value is in a text field, and is shown again in the result. */
const MAX_INPUT_LENGTH = 1024

export interface InputDraft {
  readonly name: string
  readonly type: InputType['type']
  readonly min: string
  readonly max: string
  /** Empty for a single value. */
  readonly length: string
  readonly values: string
}

/** The form, as typed. */
export interface Draft {
  readonly formula: string
  readonly inputs: readonly InputDraft[]
  readonly tolerance: string
  readonly hideModel: boolean
}

export interface Input extends InputType {
  readonly name: string
}

/** All that a plan depends on. */
export interface Job {
  readonly formula: Formula
  readonly inputs: readonly Input[]
  readonly options: CompileOptions
}

export type Values = Readonly<Record<string, Scalar | readonly Scalar[]>>

export function readJob(draft: Draft): Job {
  const inputs = draft.inputs.map(readInput)
  const names = inputs.map(({ name }) => name)
  if (names.length === 0) throw new Refusal('Add an input: a formula needs something to encrypt.')
  const repeated = names.find((name, i) => names.indexOf(name) < i)
  if (repeated) throw new Refusal(`Two inputs are named "${repeated}". Rename one.`)
  const options = {
    ...(draft.tolerance.trim() && {
      tolerance: Number(readField(draft.tolerance, 'The tolerance')),
    }),
    ...(draft.hideModel && { hideModel: true }),
  }
  return { formula: readFormula(draft.formula, names), inputs, options }
}

export function readInput(draft: InputDraft): Input {
  const name = checkName(draft.name.trim())
  const min = readField(draft.min, `The least value of "${name}"`)
  const max = readField(draft.max, `The greatest value of "${name}"`)
  if (min > max) throw new Refusal(`The range of "${name}" must start with its least value.`)
  const isExact = (end: Scalar) => typeof end === 'bigint' || Number.isSafeInteger(end)
  if (draft.type === 'integer' && ![min, max].every(isExact)) {
    throw new Refusal(`"${name}" is an integer, so its range needs ends such as 255 or 10 ** 20.`)
  }
  const length = draft.length.trim() ? Number(draft.length) : null
  if (length !== null && !(Number.isInteger(length) && length >= 1 && length <= MAX_INPUT_LENGTH)) {
    throw new Refusal(
      `The length of "${name}" must be from 1 to ${MAX_INPUT_LENGTH}, or empty for a single value.`,
    )
  }
  return { name, type: draft.type, min, max, length }
}

export function readValues({ inputs }: Draft): Values {
  return Object.fromEntries(
    inputs.map((draft) => {
      const { name, length } = readInput(draft)
      const texts = draft.values.split(',').filter((text) => text.trim())
      if (texts.length !== (length ?? 1)) {
        const wanted = (length ?? 1) === 1 ? 'one value' : `${length} values with commas between`
        throw new Refusal(`"${name}" needs ${wanted}, and has ${texts.length}.`)
      }
      const values = texts.map((text) => readField(text, `Each value of "${name}"`))
      return [name, length === null ? values[0] : values]
    }),
  )
}

function readField(text: string, subject: string): Scalar {
  try {
    return readScalar(text)
  } catch {
    const found = text.trim() ? `"${text.trim().slice(0, 40)}"` : 'empty'
    throw new Refusal(`${subject} must be a number within 2 ** 400, not ${found}.`)
  }
}
