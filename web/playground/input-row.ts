import { element } from '../shared/dom.js'
import type { InputDraft } from './job.js'

export interface RowActions {
  randomize(row: InputRow): void
  remove(row: InputRow): void
}

/** The fields of one input. */
export class InputRow {
  readonly root: HTMLFieldSetElement
  readonly #fields: Record<Exclude<keyof InputDraft, 'type'>, HTMLInputElement>
  readonly #type = element('select', {}, new Option('real'), new Option('integer'))

  constructor(draft: InputDraft, actions: RowActions) {
    const fields = {
      name: textField(draft.name),
      min: textField(draft.min),
      max: textField(draft.max),
      length: textField(draft.length, { inputMode: 'numeric', placeholder: 'single' }),
      values: textField(draft.values),
    }
    this.#fields = fields
    this.#type.value = draft.type
    this.root = element(
      'fieldset',
      { className: 'input-row' },
      labelled('Name', fields.name, 'third'),
      labelled('Type', this.#type, 'third'),
      labelled('Length', fields.length, 'third'),
      labelled('From', fields.min, 'half'),
      labelled('To', fields.max, 'half'),
      labelled('Values to run on', fields.values, 'whole'),
      element(
        'div',
        { className: 'row whole' },
        linkButton('Random values', () => actions.randomize(this)),
        linkButton('Remove', () => actions.remove(this)),
      ),
    )
    const nameGroup = () => this.root.setAttribute('aria-label', `Input ${fields.name.value}`)
    fields.name.addEventListener('input', nameGroup)
    nameGroup()
  }

  get draft(): InputDraft {
    const { name, min, max, length, values } = this.#fields
    return {
      name: name.value,
      type: this.#type.value === 'integer' ? 'integer' : 'real',
      min: min.value,
      max: max.value,
      length: length.value,
      values: values.value,
    }
  }

  setValues(text: string): void {
    this.#fields.values.value = text
  }

  focus(): void {
    this.#fields.name.focus()
  }
}

function textField(value: string, more: Partial<HTMLInputElement> = {}): HTMLInputElement {
  const plain = { spellcheck: false, autocomplete: 'off', autocapitalize: 'off' } as const
  return element('input', { type: 'text', value, ...plain, ...more })
}

function labelled(text: string, control: HTMLElement, width: string): HTMLElement {
  return element('label', { className: `field ${width}` }, text, control)
}

function linkButton(text: string, onclick: () => void): HTMLElement {
  return element('button', { type: 'button', className: 'link', onclick }, text)
}
