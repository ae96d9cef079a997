// The value of one OpenDocument cell, in the form that the same cell of an xlsx file has.
import { type Cell, NO_VALUE, storedNumber } from './sheet.js'

export type Attributes = Readonly<Record<string, string | undefined>>

const DOUBLE = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i
const DURATION = /^(-?)PT(\d+)H(\d\d)M(\d\d(?:\.\d+)?)S$/
/** Such as #DIV/0! or Err:502, in any language. Some programs store 0 as the value beside it. */
const FAILURE = /^#\p{L}|^\p{L}+\s?:\s?\d{3}$/u

/** `shown` is the text of the cell's paragraphs, if it has any. */
export function odsCell(attributes: Attributes, shown: string | undefined): Cell {
  const text = shown?.trim() ?? ''
  const type = attributes['office:value-type']
  if (attributes['table:formula'] !== undefined) {
    if (FAILURE.test(text)) return text
    if (type === undefined && shown === undefined) return NO_VALUE
  }
  switch (type) {
    case 'float':
    case 'percentage':
    case 'currency': {
      // LibreOffice stores the booleans that it took from xlsx as numbers.
      if (text === 'TRUE' || text === 'FALSE') return text
      const value = attributes['office:value'] ?? ''
      return DOUBLE.test(value) ? storedNumber(value) : NO_VALUE
    }
    case 'boolean':
      return /^(true|1)$/.test(attributes['office:boolean-value'] ?? '') ? 'TRUE' : 'FALSE'
    case 'date':
      return attributes['office:date-value']?.replace(/T00:00:00$/, '') ?? NO_VALUE
    case 'time':
      return attributes['office:time-value']?.replace(DURATION, '$1$2:$3:$4') ?? NO_VALUE
    default:
      return attributes['office:string-value']?.trim() || text
  }
}
