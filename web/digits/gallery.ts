import { byId, element } from '../shared/dom.js'
import { type Digit, paintDigit, SIDE } from './digit.js'

const SHOWN = 7

/** Offers the digits a row at a time. */
export function showGallery(digits: readonly Digit[], onPick: (digit: Digit) => void): void {
  let first = 0
  const showNextRow = () => {
    const row = digits.slice(first, first + SHOWN)
    byId('gallery').replaceChildren(...row.map((digit) => thumbnail(digit, onPick)))
    first = first + 2 * SHOWN <= digits.length ? first + SHOWN : 0
  }
  byId('more').addEventListener('click', showNextRow)
  showNextRow()
}

export function markPicked(picked?: Element): void {
  for (const button of byId('gallery').children) {
    button.setAttribute('aria-pressed', String(button === picked))
  }
}

function thumbnail(digit: Digit, onPick: (digit: Digit) => void): HTMLButtonElement {
  const canvas = element('canvas', { width: SIDE, height: SIDE })
  paintDigit(canvas, digit)
  const button = element('button', { type: 'button' }, canvas)
  button.setAttribute('aria-label', `Handwritten ${digit.label}`)
  button.setAttribute('aria-pressed', 'false')
  button.addEventListener('click', () => {
    markPicked(button)
    onPick(digit)
  })
  return button
}
