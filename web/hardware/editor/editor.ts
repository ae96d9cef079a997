// The design as the user has it: its files in tabs, and its parameters.
import { type Design, type DesignName, designNames, getDesign } from 'cipherloom/hardware'
import { byId, element } from '../../shared/dom.js'
import { CodeBox } from './code-box.js'
import { editsOf, isEdited, loadDraft, saveDraft } from './drafts.js'

interface Fault {
  readonly message: string
  readonly file: string
  readonly line: number
}

export class Editor {
  readonly #onEdit: () => void
  readonly #code = new CodeBox((text) =>
    this.#edit({ ...this.#design, files: { ...this.#design.files, [this.#file]: text } }),
  )
  #design = getDesign(designNames[0])
  #file = ''
  #tabs = new Map<string, HTMLElement>()

  constructor(onEdit: () => void) {
    this.#onEdit = onEdit
    byId('files').addEventListener('keydown', (event) => this.#moveAmongTabs(event))
    byId('reset').addEventListener('click', () => {
      const { name, title } = this.#design
      if (!isEdited(this.#design) || !confirm(`Discard your edits to ${title}?`)) return
      this.#edit(getDesign(name))
      this.open(name)
    })
  }

  get design(): Design {
    return this.#design
  }

  open(name: DesignName): void {
    this.#design = loadDraft(name)
    const { description, files, parameters } = this.#design
    const hint =
      Object.keys(parameters).length > 0 ? " The boxes override the file's defaults." : ''
    byId('workload').textContent = `Workload: ${description}.${hint}`
    byId('parameters').replaceChildren(
      ...Object.entries(parameters).map((entry) => this.#parameterField(...entry)),
    )
    this.#tabs = new Map(Object.keys(files).map((file) => [file, this.#tab(file)]))
    byId('files').replaceChildren(...this.#tabs.values())
    this.clearFault()
    this.#showFile(Object.keys(files)[0])
    this.#showEdits(true)
  }

  /** Has the browser point at a parameter that is not a whole number. */
  checkParameters(): boolean {
    return [...byId('parameters').querySelectorAll('input')].every((box) => box.reportValidity())
  }

  showFault(fault: Fault): void {
    byId('fault').textContent = fault.message
    if (!this.#tabs.has(fault.file)) return
    if (fault.file !== this.#file) this.#showFile(fault.file)
    this.#code.pointAt(fault.line)
  }

  clearFault(): void {
    byId('fault').textContent = ''
    this.#code.unmark()
  }

  #edit(design: Design): void {
    this.#design = design
    this.clearFault()
    this.#showEdits(saveDraft(design))
    this.#onEdit()
  }

  #showEdits(isSaved: boolean): void {
    const { files } = editsOf(this.#design)
    for (const [file, tab] of this.#tabs) tab.classList.toggle('edited', file in files)
    const hasEdits = isEdited(this.#design)
    const fate = isSaved ? 'are kept in this browser' : 'could not be stored, and end with the page'
    byId('saved').textContent = hasEdits ? `Your edits ${fate}.` : 'Unedited.'
    byId('reset').ariaDisabled = String(!hasEdits)
  }

  #showFile(file: string): void {
    this.#file = file
    for (const [name, tab] of this.#tabs) {
      tab.ariaSelected = String(name === file)
      tab.tabIndex = name === file ? 0 : -1
    }
    byId('file').ariaLabel = file
    this.#code.unmark()
    this.#code.show(this.#design.files[file])
  }

  #tab(file: string): HTMLElement {
    const onclick = () => {
      if (file !== this.#file) this.#showFile(file)
    }
    return element('button', { type: 'button', role: 'tab', onclick }, file)
  }

  #moveAmongTabs(event: KeyboardEvent): void {
    const files = [...this.#tabs.keys()]
    const at = files.indexOf(this.#file)
    const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key]
    if (target === undefined) return
    event.preventDefault()
    this.#showFile(files[(target + files.length) % files.length])
    this.#tabs.get(this.#file)?.focus()
  }

  #parameterField(name: string, value: number): HTMLElement {
    const box = element('input', { type: 'number', required: true, value: String(value) })
    box.addEventListener('input', () => {
      if (!box.validity.valid) return
      const parameters = { ...this.#design.parameters, [name]: box.valueAsNumber }
      this.#edit({ ...this.#design, parameters })
    })
    return element('label', {}, name, box)
  }
}
