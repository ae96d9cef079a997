import { byId, element } from '../shared/dom.js'
import { formatCount } from '../shared/format.js'
import type { Excerpt } from './worker.js'

const TITLE_CHARACTERS = 48

/** The first line that has anything in it. */
export function titleOf({ start }: Excerpt): string {
  const line = Array.from(start.trim().split('\n', 1)[0].trim())
  if (line.length === 0) return 'Blank document'
  return line.slice(0, TITLE_CHARACTERS).join('') + (line.length > TITLE_CHARACTERS ? '…' : '')
}

/** Its title, which opens to its text. */
export function documentView(excerpt: Excerpt): HTMLElement {
  const { start, rest } = excerpt
  const more = rest > 0 ? `\n[${formatCount(rest)} more characters are stored, but not shown]` : ''
  return element(
    'details',
    { className: 'document' },
    element('summary', {}, element('bdi', {}, titleOf(excerpt))),
    // The keyboard can scroll only what takes the focus.
    element('p', { className: 'passage', dir: 'auto', tabIndex: 0 }, start + more),
  )
}

/** The stored documents, oldest first. An item stays as it is, open or focused, while others change. */
export class DocumentList {
  readonly #shown = new Map<string, { excerpt: Excerpt; item: HTMLElement }>()
  readonly #onRemove: (excerpt: Excerpt) => void

  constructor(onRemove: (excerpt: Excerpt) => void) {
    this.#onRemove = onRemove
  }

  get excerpts(): Excerpt[] {
    return Array.from(this.#shown.values(), ({ excerpt }) => excerpt)
  }

  add(excerpt: Excerpt): void {
    if (this.#shown.has(excerpt.id)) return
    const remove = {
      className: 'link',
      ariaLabel: `Remove ${titleOf(excerpt)}`,
      onclick: () => this.#onRemove(excerpt),
    }
    const button = element('button', remove, 'Remove')
    const item = element('li', { className: 'row' }, documentView(excerpt), button)
    this.#shown.set(excerpt.id, { excerpt, item })
    byId('stored').append(item)
  }

  remove(id: string): void {
    this.#shown.get(id)?.item.remove()
    this.#shown.delete(id)
  }

  replace(excerpts: readonly Excerpt[]): void {
    const ids = new Set(excerpts.map(({ id }) => id))
    for (const id of this.#shown.keys()) if (!ids.has(id)) this.remove(id)
    for (const excerpt of excerpts) this.add(excerpt)
  }
}
