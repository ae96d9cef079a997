// Buttons, keys and the pointer, as moves in time.
import { byId } from '../../shared/dom.js'
import type { Timeline } from './timeline.js'

/** A pointer that moves fewer pixels than this is clicking. */
const DRAG_PIXELS = 4

export function connectNavigation(time: Timeline, redraw: () => void): void {
  const drawing = byId('drawing')
  const cursor = byId<HTMLInputElement>('cursor')
  const buttons = {
    earlier: () => time.view(time.first - Math.ceil(time.span / 2)),
    later: () => time.view(time.first + Math.ceil(time.span / 2)),
    'zoom-in': () => time.zoom(2),
    'zoom-out': () => time.zoom(1 / 2),
    'zoom-all': () => time.view(0, time.length),
  }
  const keys: Record<string, (() => void) | undefined> = {
    ArrowLeft: () => time.point(time.cursor - 1),
    ArrowRight: () => time.point(time.cursor + 1),
    Home: () => time.point(0),
    End: () => time.point(time.length),
    PageUp: buttons.earlier,
    PageDown: buttons.later,
    '+': buttons['zoom-in'],
    '=': buttons['zoom-in'],
    '-': buttons['zoom-out'],
  }
  const apply = (move: () => void) => {
    move()
    redraw()
  }

  for (const [id, move] of Object.entries(buttons))
    byId(id).addEventListener('click', () => apply(move))
  drawing.addEventListener('keydown', (event) => {
    const move = keys[event.key]
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    apply(move)
  })
  cursor.addEventListener('input', () => {
    if (Number.isFinite(cursor.valueAsNumber)) apply(() => time.point(cursor.valueAsNumber))
  })

  let grip: { readonly x: number; readonly first: number; hasMoved: boolean } | undefined
  const cyclesIn = (pixels: number) => (pixels * time.span) / drawing.clientWidth
  drawing.addEventListener('pointerdown', ({ clientX, pointerId, button }) => {
    if (button !== 0) return
    grip = { x: clientX, first: time.first, hasMoved: false }
    drawing.setPointerCapture(pointerId)
  })
  drawing.addEventListener('pointermove', ({ clientX }) => {
    if (!grip) return
    const { x, first } = grip
    grip.hasMoved ||= Math.abs(clientX - x) >= DRAG_PIXELS
    if (grip.hasMoved) apply(() => time.view(first + cyclesIn(x - clientX)))
  })
  drawing.addEventListener('pointerup', ({ clientX }) => {
    const { left } = drawing.getBoundingClientRect()
    if (grip?.hasMoved === false) apply(() => time.point(time.first + cyclesIn(clientX - left)))
  })
  drawing.addEventListener('lostpointercapture', () => {
    grip = undefined
  })
}
