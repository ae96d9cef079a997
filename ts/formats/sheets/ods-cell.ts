// The value of one OpenDocument cell, in the form that the same cell of an xlsx file has.
import { type Cell, NO_VALUE, storedNumber } from './sheet.js'

export type Attributes = Readonly<Record<string, string | undefined>>

const DOUBLE = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i
const DURATION = /^(-?)PT(\d+)H(\d\d)M(\d\d(?:\.\d+)?)S$/
/** Such as #DIV/0! or Err:502, in any language. */
const FAILURE = /^#\p{L}|^\p{L}+\s?:\s?\d{3}$/u

/** `shown` is the text of the cell's paragraphs, if it has any. */
export function odsCell(attributes: Attributes, shown: string | undefined): Cell {
  const text = shown?.trim() ?? ''
  const type = attributes['office:value-type']
  if (attributes['table:formula'] !== undefined) {
    if (hasFailed(attributes, text)) return text || NO_VALUE
    if (type === undefined && shown === undefined) return NO_VALUE
  }
  switch (type) {
    case 'float':
    case 'percentage':
    case 'currency':
      // LibreOffice stores the booleans that it took from xlsx as numbers.
      return text === 'TRUE' || text === 'FALSE' ? text : numberIn(attributes['office:value'])
    case 'boolean': {
      // And it stores any number in a Boolean format here.
      const value = attributes['office:boolean-value'] ?? ''
      return /^(true|false)$/i.test(value) ? value.toUpperCase() : numberIn(value)
    }
    case 'date':
      return attributes['office:date-value']?.replace(/T00:00:00$/, '') ?? NO_VALUE
    case 'time':
      return attributes['office:time-value']?.replace(DURATION, '$1$2:$3:$4') ?? NO_VALUE
    default:
      return attributes['office:string-value']?.trim() || text
  }
}

function numberIn(value = ''): Cell {
  return DOUBLE.test(value) ? storedNumber(value) : NO_VALUE
}

/** LibreOffice says so. Other programs store 0 or nothing, and only show the failure. */
function hasFailed(attributes: Attributes, text: string): boolean {
  const stated = attributes['calcext:value-type']
  if (stated !== undefined) return stated === 'error'
  return Number(attributes['office:value'] ?? 0) === 0 && FAILURE.test(text)
}
