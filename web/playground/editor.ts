import { byId, element } from '../shared/dom.js'
import { EXAMPLES, type Example } from './examples.js'
import { InputRow } from './input-row.js'
import { type Draft, type InputDraft, readInput } from './job.js'
import { randomValues } from './random-values.js'

export interface EditorEvents {
  /** `isTyping` tells that more changes are likely to follow at once. */
  change(isTyping: boolean): void
  error(error: unknown): void
}

/** The form: examples, the formula, its inputs and the options. */
export class Editor {
  readonly #formula = byId<HTMLTextAreaElement>('formula')
  readonly #tolerance = byId<HTMLInputElement>('tolerance')
  readonly #hideModel = byId<HTMLInputElement>('hide-model')
  readonly #events: EditorEvents
  #rows: InputRow[] = []

  constructor(events: EditorEvents) {
    this.#events = events
    byId('editor').addEventListener('input', () => this.#edited(true))
    this.#formula.addEventListener('input', () => byId('example-note').classList.add('outdated'))
    byId('add-input').addEventListener('click', () => {
      const name = this.#unusedName()
      this.#add({ name, type: 'real', min: '-1', max: '1', length: '', values: '0.5' }).focus()
      this.#edited(false)
    })
    for (const example of EXAMPLES) {
      const onclick = () => {
        this.#load(example)
        events.change(false)
      }
      byId('examples').append(element('button', { type: 'button', onclick }, example.title))
    }
    this.#load(EXAMPLES[0])
  }

  get draft(): Draft {
    return {
      formula: this.#formula.value,
      inputs: this.#rows.map((row) => row.draft),
      tolerance: this.#tolerance.value,
      hideModel: this.#hideModel.checked,
    }
  }

  #load(example: Example): void {
    this.#formula.value = example.formula
    this.#tolerance.value = example.tolerance
    this.#hideModel.checked = example.hideModel
    this.#rows = []
    byId('inputs').replaceChildren()
    for (const input of example.inputs) this.#add(input)
    byId('example-note').textContent = example.note
    byId('example-note').classList.remove('outdated')
    markExample(example.title)
  }

  #add(draft: InputDraft): InputRow {
    const row = new InputRow(draft, {
      randomize: (each) => this.#randomize(each),
      remove: (each) => this.#remove(each),
    })
    this.#rows.push(row)
    byId('inputs').append(row.root)
    return row
  }

  #remove(row: InputRow): void {
    this.#rows = this.#rows.filter((each) => each !== row)
    row.root.remove()
    byId('add-input').focus()
    this.#edited(false)
  }

  #randomize(row: InputRow): void {
    try {
      row.setValues(randomValues(readInput(row.draft)))
      this.#edited(false)
    } catch (error) {
      this.#events.error(error)
    }
  }

  #edited(isTyping: boolean): void {
    markExample(undefined)
    this.#events.change(isTyping)
  }

  #unusedName(): string {
    const taken = new Set(this.#rows.map((row) => row.draft.name))
    let count = taken.size
    while (taken.has(`x${count}`)) count++
    return ['x', 'y', 'z'].find((name) => !taken.has(name)) ?? `x${count}`
  }
}

function markExample(title: string | undefined): void {
  for (const button of byId('examples').querySelectorAll('button')) {
    button.setAttribute('aria-pressed', String(button.textContent === title))
  }
}
