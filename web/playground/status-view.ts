// What the page is doing, or why it stopped.

import { byId, element } from '../shared/dom.js'
import { messageOf } from '../shared/errors.js'
import type { Refusal } from './formula/refusal.js'
import type { Place } from './formula/types.js'

/** Characters shown on each side of a fault, and of the fault itself. */
const CONTEXT = 40

export function showBusy(text: string): void {
  show(text, true)
}

export function showDone(text: string): void {
  show(text, false)
}

export function showError(error: unknown, formula: string): void {
  // A refusal from the worker has lost its class.
  const { place } = error as Partial<Refusal>
  const message = element('p', {}, messageOf(error))
  if (place) {
    show('Correct the formula to see its plan.', false)
    byId('formula-error').append(message, ...quote(formula, place))
    byId('formula').setAttribute('aria-invalid', 'true')
  } else {
    show('', false)
    byId('error').append(message)
  }
}

function show(text: string, isBusy: boolean): void {
  byId('status').textContent = text
  byId('status').classList.toggle('busy', isBusy)
  byId('error').replaceChildren()
  byId('formula-error').replaceChildren()
  byId('formula').removeAttribute('aria-invalid')
}

function quote(formula: string, { start, end }: Place): HTMLElement[] {
  const earlier = formula.slice(0, start).split('\n')
  const before = earlier[earlier.length - 1]
  const [rest] = formula.slice(start).split('\n')
  const length = Math.min(end - start, CONTEXT)
  return [
    element('p', {}, `Line ${earlier.length}, column ${before.length + 1}:`),
    element(
      'pre',
      {},
      before.slice(-CONTEXT),
      element('mark', {}, rest.slice(0, length) || ' '),
      rest.slice(length, length + CONTEXT),
    ),
  ]
}
