// Runs the design's cryptography on its circuit, and shows the checks and the waveforms.

import type { Check, Design } from 'cipherloom/hardware'
import { byId, definitions, element, numbersTable, tableRow } from '../shared/dom.js'
import { formatCount } from '../shared/format.js'
import { saveFile } from '../shared/save-file.js'
import { isSameDesign } from './editor/drafts.js'
import type { Editor } from './editor/editor.js'
import { warningList } from './report.js'
import { presetOf } from './waves/presets.js'
import { SignalPicker } from './waves/signal-picker.js'
import { Viewer } from './waves/viewer.js'
import { Action } from './work/action.js'
import type { Run } from './work/worker.js'

export class RunPanel {
  readonly #editor: Editor
  readonly #action: Action
  readonly #seed = byId<HTMLInputElement>('seed')
  readonly #recorded = byId<HTMLInputElement>('recorded')
  readonly #picker = new SignalPicker(() => this.#recordAgain())
  readonly #viewer = new Viewer((name) => this.#picker.remove(name))
  #last: { readonly design: Design; readonly vcd: Blob } | undefined
  #wantsAnother = false

  constructor(editor: Editor) {
    this.#editor = editor
    this.#action = new Action('run', editor)
    byId('run').addEventListener('click', () => this.#action.isBusy || this.#run())
    byId('download-vcd').addEventListener('click', () => this.#download())
    this.#recorded.addEventListener('change', () => this.#recordAgain())
  }

  /** For a change to another design. */
  restart(): void {
    const { cycles, signals } = presetOf(this.#editor.design.name)
    this.#action.cancel()
    this.#last = undefined
    this.#recorded.value = String(cycles)
    this.#picker.restart(signals)
    byId('outcome').replaceChildren()
    byId('waves').hidden = true
    this.refresh()
  }

  refresh(): void {
    byId('run-outdated').hidden =
      !this.#last || isSameDesign(this.#last.design, this.#editor.design)
  }

  /** Waiting for a run under way is quicker than ending its worker and loading Yosys again. */
  #recordAgain(): void {
    if (this.#action.isBusy) this.#wantsAnother = true
    else this.#run()
  }

  async #run(): Promise<void> {
    const boxes = [this.#seed, this.#recorded]
    if (!this.#editor.checkParameters() || !boxes.every((box) => box.reportValidity())) return
    const { design } = this.#editor
    const [seed, cycles] = boxes.map((box) => box.valueAsNumber)
    const signals = this.#picker.chosen
    this.#wantsAnother = false
    const run = await this.#action.perform('Running…', (tasks) =>
      tasks.run(design, { seed, signals, cycles }),
    )
    if (!run) return this.#picker.giveUp()
    if (this.#wantsAnother) return this.#run()

    byId('outcome').replaceChildren(...report(run))
    byId('waves').hidden = false
    // Signals that were removed while it ran stay removed.
    const chosen = this.#picker.chosen
    const traces = run.traces.filter(({ name }) => chosen === signals || chosen?.includes(name))
    this.#picker.show(
      run.allSignals,
      traces.map(({ name }) => name),
    )
    this.#viewer.show({ ...run, traces }, this.#last ? undefined : presetOf(design.name))
    this.#last = { design, vcd: run.vcd }
    this.refresh()
  }

  #download(): void {
    if (this.#last) saveFile(`${this.#last.design.name}.vcd`, this.#last.vcd)
  }
}

function report({ matches, cycles, result, checks, warnings }: Run): HTMLElement[] {
  const verdict = `The circuit ${matches ? 'matches' : 'differs from'} the software.`
  const facts = definitions([
    ['Cycles', formatCount(cycles)],
    ['Result', result || 'None'],
  ])
  const rows = checks.map(({ name, compared, mismatches }) =>
    tableRow(name, formatCount(compared), formatCount(mismatches)),
  )
  return [
    element('p', { className: matches ? 'agrees' : 'alert', role: 'status' }, verdict),
    element('dl', { className: 'outcome' }, ...facts),
    numbersTable('Checks', ['Check', 'Compared', 'Wrong'], rows),
    ...checks.flatMap(firstMismatch),
    ...warningList(warnings),
  ]
}

function firstMismatch({ name, firstMismatch }: Check): HTMLElement[] {
  if (!firstMismatch) return []
  const { index, circuit, expected } = firstMismatch
  const text = `${name}: at index ${index} the circuit gave ${circuit}, and the software ${expected}.`
  return [element('p', { className: 'note' }, text)]
}
