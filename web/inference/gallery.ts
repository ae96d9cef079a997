import { byId, element } from '../shared/dom.js'
import { type Digit, paintDigit, SIDE } from './digit.js'
import { type Photo, paintPhoto } from './photo.js'

const SHOWN = 7

/** Offers the digits a row at a time. */
export function showGallery(digits: readonly Digit[], onPick: (digit: Digit) => void): void {
  const offer = (digit: Digit) => {
    const canvas = element('canvas', { width: SIDE, height: SIDE })
    paintDigit(canvas, digit)
    return thumbnail(canvas, `Handwritten ${digit.label}`, () => onPick(digit))
  }
  let first = 0
  const showNextRow = () => {
    const row = digits.slice(first, first + SHOWN)
    byId('gallery').replaceChildren(...row.map(offer))
    first = first + 2 * SHOWN <= digits.length ? first + SHOWN : 0
  }
  byId('more').addEventListener('click', showNextRow)
  showNextRow()
}

export function showPhotoGallery(photos: readonly Photo[], onPick: (photo: Photo) => void): void {
  const buttons = photos.map((photo) => {
    const canvas = element('canvas')
    paintPhoto(canvas, photo)
    return thumbnail(canvas, `Drawn ${photo.subject}`, () => onPick(photo))
  })
  byId('photo-gallery').replaceChildren(...buttons)
}

export function markPicked(gallery: Element | null, picked?: Element): void {
  for (const button of gallery?.children ?? []) {
    button.setAttribute('aria-pressed', String(button === picked))
  }
}

function thumbnail(canvas: HTMLCanvasElement, name: string, onPick: () => void): HTMLElement {
  const button = element(
    'button',
    { type: 'button', ariaLabel: name, ariaPressed: 'false' },
    canvas,
  )
  button.addEventListener('click', () => {
    markPicked(button.parentElement, button)
    onPick()
  })
  return button
}
