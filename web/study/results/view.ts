// Draws results, whether of one sheet or of all.
import type { Results } from 'cipherloom/statistics'
import { bar, element, numbersTable, tableRow } from '../../shared/dom.js'
import { type Figure, figuresOf, type Row } from './figures.js'
import { formatExact } from './numbers.js'

/** A study may have 100,000 sums, which are too many to draw unasked. */
const FIRST_ITEMS = 20
const MORE_ITEMS = 500

export function resultsView(results: Results, { isJoint }: { isJoint: boolean }): HTMLElement {
  const rows = `${formatExact(results.rows)} ${results.rows === 1 ? 'row' : 'rows'}`
  const source = isJoint ? `from ${results.contributors} parties` : 'in your sheet'
  const grid = element('div', { className: 'result-grid' })
  const more = fillInSteps(grid, figuresOf(results), (figure) => drawFigure(figure, isJoint))
  const headline = element(
    'p',
    { className: 'headline' },
    element('strong', {}, rows),
    ` ${source}`,
  )
  return element('div', {}, headline, grid, more)
}

function drawFigure({ title, columns, rows }: Figure, isJoint: boolean): HTMLElement {
  const least = rows.reduce((sofar, { size = 0 }) => Math.min(sofar, size), 0)
  const most = rows.reduce((sofar, { size = 0 }) => Math.max(sofar, size), 0)
  const share = (size: number) => (size - least) / (most - least || 1)
  const drawRow = ({ label, cells, size }: Row) => {
    const row = tableRow(label, ...cells)
    if (size !== undefined) row.cells[0].append(bar(share(0), share(size)))
    return row
  }
  const table = numbersTable(title, columns, [])
  table.classList.toggle('charted', rows[0].size !== undefined)
  const more = fillInSteps(table.tBodies[0], rows, drawRow)
  // Long amounts never wrap, so on a phone the table may scroll, by keyboard too.
  const scroller = element('div', { className: 'scroller', tabIndex: 0 }, table)
  return element('div', {}, element(isJoint ? 'h3' : 'h4', {}, title), scroller, more)
}

/** Draws the first items, and gives the button that draws more. */
function fillInSteps<Item>(
  parent: HTMLElement,
  items: readonly Item[],
  draw: (item: Item) => HTMLElement,
): HTMLElement {
  const button = element('button', { className: 'link', type: 'button' })
  const add = (count: number) => {
    const shown = parent.childElementCount
    parent.append(...items.slice(shown, shown + count).map(draw))
    const left = items.length - parent.childElementCount
    button.textContent = `Show ${Math.min(left, MORE_ITEMS)} more`
    button.hidden = left === 0
  }
  button.addEventListener('click', () => add(MORE_ITEMS))
  add(FIRST_ITEMS)
  return button
}
