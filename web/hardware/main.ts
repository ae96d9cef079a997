import { type DesignName, designNames, getDesign } from 'cipherloom/hardware'
import { byId, element } from '../shared/dom.js'
import { Editor } from './editor/editor.js'
import { RunPanel } from './run-panel.js'
import { SynthesisPanel } from './synthesis-panel.js'

const FIRST_DESIGN: DesignName = 'filianore-i'
const TRADEOFF = 'dropped-bits'

const designs = byId<HTMLSelectElement>('design')
const editor = new Editor(() => {
  for (const panel of panels) panel.refresh()
})
const panels = [new RunPanel(editor), new SynthesisPanel(editor)]
let openName: DesignName | undefined
/** It brings the plotting library, which the workbench has no use for. */
let tradeoff: Promise<typeof import('./tradeoff/view.js')> | undefined

designs.append(...designNames.map((value) => element('option', { value }, getDesign(value).title)))
designs.addEventListener('change', () => goTo(designs.value))
byId('show-bench').addEventListener('click', () => goTo(designs.value))
byId('show-tradeoff').addEventListener('click', () => goTo(TRADEOFF))
addEventListener('hashchange', followAddress)
followAddress()

function goTo(place: string): void {
  if (location.hash !== `#${place}`) history.pushState(null, '', `#${place}`)
  followAddress()
}

function followAddress(): void {
  const place = location.hash.slice(1)
  const isTradeoff = place === TRADEOFF
  byId('bench').hidden = isTradeoff
  byId('tradeoff').hidden = !isTradeoff
  byId('show-bench').ariaPressed = String(!isTradeoff)
  byId('show-tradeoff').ariaPressed = String(isTradeoff)
  const named = designNames.find((name) => name === place)
  open(named ?? (isTradeoff ? openName : undefined) ?? FIRST_DESIGN)

  if (isTradeoff) tradeoff ??= import('./tradeoff/view.js')
  tradeoff?.then(
    (view) => view.refreshTradeoff(),
    () => {
      byId('tradeoff-error').textContent = 'This view could not be loaded. Reload the page.'
    },
  )
}

function open(name: DesignName): void {
  if (name === openName) return
  designs.value = openName = name
  editor.open(name)
  for (const panel of panels) panel.restart()
}
