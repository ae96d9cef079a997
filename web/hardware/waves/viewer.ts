// The recorded signals: their names and values at the cursor, beside their waveforms.

import { byId, definitions, element, tableRow } from '../../shared/dom.js'
import { formatCount } from '../../shared/format.js'
import type { Run, Trace } from '../work/worker.js'
import { drawWaves, shorten } from './draw.js'
import { connectNavigation } from './navigation.js'
import type { Preset } from './presets.js'
import { Timeline } from './timeline.js'

const CYCLE_PIXELS = 52
const CYCLES_BEFORE_TRIGGER = 2
/** The characters that a cell of the table holds. */
const VALUE_ROOM = 8

export class Viewer {
  readonly #time = new Timeline()
  readonly #drawing = byId('drawing')
  readonly #body = byId<HTMLTableElement>('traces').tBodies[0]
  readonly #onRemove: (name: string) => void
  #traces: readonly Trace[] = []
  #allCycles = 0

  constructor(onRemove: (name: string) => void) {
    this.#onRemove = onRemove
    const redraw = () => this.#redraw()
    connectNavigation(this.#time, redraw)
    byId('radix').addEventListener('change', redraw)
    byId('cursor').addEventListener('blur', redraw)
    new ResizeObserver(redraw).observe(this.#drawing)
  }

  /** Without a preset, the view and the cursor stay where they are. */
  show({ traces, recordedCycles, allCycles }: Run, preset: Preset | undefined): void {
    this.#traces = traces
    this.#allCycles = allCycles
    this.#body.replaceChildren(...traces.map((trace) => this.#row(trace)))
    this.#time.resize(recordedCycles)
    if (preset) {
      const trigger = traces.find(({ name }) => name === preset.trigger)
      const start = Math.max(preset.firstCycle, trigger?.values.indexOf(1n) ?? 0)
      this.#time.view(start - CYCLES_BEFORE_TRIGGER, this.#drawing.clientWidth / CYCLE_PIXELS)
      this.#time.point(start)
    }
    this.#redraw()
  }

  #row(trace: Trace): HTMLElement {
    const { name, width } = trace
    const title = width === 1 ? name : `${name}[${width - 1}:0]`
    const onclick = () => {
      this.#traces = this.#traces.filter((each) => each !== trace)
      row.remove()
      this.#drawing.focus()
      this.#onRemove(name)
      this.#redraw()
    }
    const remove = element('button', { type: 'button', ariaLabel: `Remove ${name}`, onclick }, '×')
    const row = tableRow(element('span', { title }, element('bdi', {}, name)), '', remove)
    return row
  }

  #redraw(): void {
    const width = this.#drawing.clientWidth
    if (width === 0) return
    const { first, span, cursor, length } = this.#time
    const radix = Number(byId<HTMLSelectElement>('radix').value)
    const rowHeight = this.#body.rows[0]?.offsetHeight ?? 0
    this.#drawing.replaceChildren(drawWaves(this.#traces, this.#time, { width, rowHeight, radix }))
    this.#drawing.ariaValueNow = String(cursor)
    this.#drawing.ariaValueText = `Cycle ${cursor}`
    const box = byId<HTMLInputElement>('cursor')
    this.#drawing.ariaValueMax = box.max = String(length - 1)
    if (document.activeElement !== box) box.value = String(cursor)
    const share = length < this.#allCycles ? `the first ${formatCount(length)} of the` : 'all'
    byId('span').textContent =
      `Cycles ${formatCount(first)} to ${formatCount(first + span - 1)}. The recording holds ` +
      `${share} ${formatCount(this.#allCycles)} cycles of the run, resets and loading included.`

    const values = this.#traces.map(
      ({ name, values }) => [name, values[cursor]?.toString(radix) ?? ''] as const,
    )
    values.forEach(([, text], at) => {
      this.#body.rows[at].cells[1].textContent = shorten(text, VALUE_ROOM)
    })
    const long = values.filter(([, text]) => text.length > VALUE_ROOM)
    byId('long').hidden = long.length === 0
    byId('long-values').replaceChildren(...definitions(long))
  }
}
