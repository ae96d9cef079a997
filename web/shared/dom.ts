export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id)
  if (!found) throw new Error(`The page has no element #${id}.`)
  return found as T
}

/** Strings among the children become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties)
  made.append(...children)
  return made
}

export function svgElement(tag: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag)
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value))
  return made
}

/** A screen reader announces a live region each time that it is written. */
export function setText(id: string, text: string): void {
  const target = byId(id)
  if (target.textContent !== text) target.textContent = text
}

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext('2d')
  if (!context) throw new Error('This browser cannot draw on a canvas.')
  return context
}

/** A decorative bar over the part of its track between two shares, each from 0 to 1. */
export function bar(from: number, to: number): HTMLElement {
  const filled = element('div', { className: 'bar' })
  filled.style.marginLeft = `${100 * Math.min(from, to)}%`
  filled.style.width = `${100 * Math.abs(to - from)}%`
  return element('div', { className: 'track' }, filled)
}

/** The children of a description list. */
export function definitions(pairs: readonly (readonly [string, string])[]): HTMLElement[] {
  return pairs.flatMap(([term, text]) => [element('dt', {}, term), element('dd', {}, text)])
}

export function tableRow(heading: Node | string, ...cells: (Node | string)[]): HTMLTableRowElement {
  const data = cells.map((cell) => element('td', {}, cell))
  return element('tr', {}, element('th', { scope: 'row' }, heading), ...data)
}

export function numbersTable(
  label: string,
  columns: readonly string[],
  rows: readonly HTMLElement[],
): HTMLTableElement {
  const headings = columns.map((text) => element('th', { scope: 'col' }, text))
  return element(
    'table',
    { className: 'numbers', ariaLabel: label },
    element('thead', {}, element('tr', {}, ...headings)),
    element('tbody', {}, ...rows),
  )
}
