import { bar, byId, contextOf, element, tableRow } from '../shared/dom.js'
import { type Digit, paintDigit, SIDE } from './digit.js'
import type { Model } from './models.js'
import { type Photo, paintPhoto } from './photo.js'

export function showSent(model: Model, input: Digit | Photo): void {
  const canvas = byId<HTMLCanvasElement>('sent')
  if (model.input === 'photo') paintPhoto(canvas, input)
  else paintDigit(Object.assign(canvas, { width: SIDE, height: SIDE }), input)
}

/** Shows the scores and gives the class that won. */
export function showAnswer(model: Model, input: Digit | Photo, scores: readonly number[]): string {
  const winner = scores.indexOf(Math.max(...scores))
  byId('prediction').textContent = model.classes[winner]
  byId('verdict-note').textContent =
    model.input === 'photo' ? photoNote(input) : digitNote(input, winner)
  // Scores may be negative, so the bars start from wherever zero falls.
  const [low, high] = [Math.min(0, ...scores), Math.max(0, ...scores)]
  const share = (score: number) => (score - low) / (high - low || 1)
  const rows = scores.map((score, at) => {
    const rounded = element('data', { value: String(score) }, score.toFixed(1).replace('-', '−'))
    return tableRow(model.classes[at], bar(share(0), share(score)), rounded)
  })
  rows[winner].className = 'winner'
  byId('scores').replaceChildren(...rows)
  return model.classes[winner]
}

export function clearAnswer({ classes }: Model): void {
  const canvas = byId<HTMLCanvasElement>('sent')
  contextOf(canvas).clearRect(0, 0, canvas.width, canvas.height)
  byId('prediction').textContent = '?'
  byId('verdict-note').textContent = 'Only this page has the secrets that reveal the answer.'
  byId('scores').replaceChildren(...classes.map((name) => tableRow(name, bar(0, 0), '–')))
}

function digitNote({ label, isUpload }: Digit, winner: number): string {
  if (isUpload)
    return 'Your image was made white on black, scaled and centred, as MNIST digits are.'
  if (label === undefined) return 'Your drawing was scaled and centred first, as MNIST digits are.'
  return label === winner
    ? `Correct: MNIST labels this digit ${label}.`
    : `The network is wrong here: MNIST labels this digit ${label}.`
}

function photoNote({ subject }: Photo): string {
  return subject
    ? `The network learned from photos, so it may misread this drawn ${subject}.`
    : 'The network knows only these ten classes, and picks one for any image.'
}
