// Pieces that the panels' reports share.
import { element } from '../shared/dom.js'

export function warningList(warnings: readonly string[]): HTMLElement[] {
  if (warnings.length === 0) return []
  const summary = element('summary', {}, `Warnings from Yosys (${warnings.length})`)
  const items = warnings.map((text) => element('li', {}, text))
  return [element('details', {}, summary, element('ul', { className: 'note' }, ...items))]
}

export function formatChange(now: number, before: number): string {
  if (now === before) return 'same'
  if (before === 0) return 'from 0'
  const percent = (100 * Math.abs(now - before)) / before
  return `${now > before ? '+' : '−'}${percent < 0.1 ? percent.toPrecision(1) : percent.toFixed(1)}%`
}
