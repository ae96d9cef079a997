import { bar, byId, element } from '../shared/dom.js'
import { type Digit, paintDigit, SIDE } from './digit.js'

const CLASSES = 10

/** Shows the scores and gives the digit that won. */
export function showAnswer(digit: Digit, scores: readonly number[]): number {
  const winner = scores.indexOf(Math.max(...scores))
  paintDigit(byId('sent'), digit)
  byId('prediction').textContent = String(winner)
  byId('verdict-note').textContent = verdict(digit, winner)
  // Scores may be negative, so the bars start from wherever zero falls.
  const [low, high] = [Math.min(0, ...scores), Math.max(0, ...scores)]
  const share = (score: number) => (score - low) / (high - low || 1)
  const rows = scores.map((score, at) =>
    scoreRow(at, bar(share(0), share(score)), score.toFixed(1).replace('-', '−')),
  )
  rows[winner].className = 'winner'
  byId('scores').replaceChildren(...rows)
  return winner
}

export function clearAnswer(): void {
  paintDigit(byId('sent'), { pixels: new Uint8Array(SIDE * SIDE) })
  byId('prediction').textContent = '?'
  byId('verdict-note').textContent =
    'The reply is encrypted too, under a key that only this page has.'
  byId('scores').replaceChildren(
    ...Array.from({ length: CLASSES }, (_, at) => scoreRow(at, bar(0, 0), '–')),
  )
}

function verdict({ label }: Digit, winner: number): string {
  if (label === undefined) return 'Your drawing was scaled and centred first, as MNIST digits are.'
  return label === winner
    ? `Correct: MNIST labels this digit ${label}.`
    : `The network is wrong here: MNIST labels this digit ${label}.`
}

function scoreRow(digit: number, picture: HTMLElement, score: string): HTMLTableRowElement {
  return element(
    'tr',
    {},
    element('th', { scope: 'row' }, String(digit)),
    element('td', {}, picture),
    element('td', {}, score),
  )
}
