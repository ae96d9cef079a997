// A text area over a numbered, coloured copy of its text. Editing, undoing and screen readers
// remain the browser's own.
import { byId, element } from '../../shared/dom.js'

const KEYWORDS =
  'always always_comb always_ff assign automatic begin case default else end endcase endfunction ' +
  'endgenerate endmodule enum for function generate genvar if initial inout input int localparam ' +
  'logic module negedge output parameter posedge reg signed struct typedef wire'
const TOKEN = new RegExp(`(//.*|\\b(?:${KEYWORDS.replaceAll(' ', '|')})\\b)`)

export class CodeBox {
  readonly #input = byId<HTMLTextAreaElement>('verilog')
  readonly #lines = byId('lines')

  constructor(onEdit: (text: string) => void) {
    this.#input.addEventListener('input', () => {
      this.#paint()
      onEdit(this.#input.value)
    })
  }

  show(text: string): void {
    this.#input.value = text
    this.#input.setSelectionRange(0, 0)
    this.#paint()
    byId('file').scrollTo(0, 0)
  }

  /** Marks a line, counted from 1, and moves the caret to its first word. */
  pointAt(line: number): void {
    this.unmark()
    const texts = this.#input.value.split('\n')
    // The library ends each file with a newline, so a fault can lie after the last line.
    const at = Math.min(line, texts.length) - 1
    const start = texts.slice(0, at).reduce((sum, text) => sum + text.length + 1, 0)
    const caret = start + texts[at].search(/\S|$/)
    const row = this.#lines.children[at] as HTMLElement
    row.classList.add('faulty')
    this.#input.ariaInvalid = 'true'
    this.#input.setSelectionRange(caret, caret)
    this.#input.focus({ preventScroll: true })
    row.scrollIntoView({ block: 'center' })
    byId('file').scrollLeft = 0
  }

  unmark(): void {
    this.#lines.querySelector('.faulty')?.classList.remove('faulty')
    this.#input.ariaInvalid = null
  }

  #paint(): void {
    const rows = document.createDocumentFragment()
    for (const text of this.#input.value.split('\n')) rows.append(paintLine(text))
    this.#lines.replaceChildren(rows)
  }
}

function paintLine(text: string): HTMLElement {
  const parts = text.split(TOKEN).map((part, at) => {
    if (at % 2 === 0) return part
    return element('span', { className: part.startsWith('//') ? 'comment' : 'keyword' }, part)
  })
  return element('div', {}, ...parts)
}
