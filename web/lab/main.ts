import { Thread } from '../shared/analysis/thread.js'
import { byId, element, setText } from '../shared/dom.js'
import { warmUpDrawing } from '../shared/plot/draw.js'
import { throttle } from '../shared/throttle.js'
import { type Place, readAddress, writeAddress } from './address.js'
import { createControls } from './controls.js'
import { download, type Format } from './downloads.js'
import { showReport } from './report-view.js'
import { change } from './settings.js'
import { VIEWS } from './views/index.js'
import type { Report } from './views/view.js'
import { Job } from './work/job.js'
import { SLICE_MS } from './work/simulations.js'

const MOST_SAMPLERS = 8
const REDRAW_REST_MS = 150
const WORKERS_HEAD_START_MS = 30
const RESTART_REST_MS = 150
/** Browsers refuse a page that rewrites its address many times a second. */
const ADDRESS_REST_MS = 350

// One core is left for the page.
const samplers = Math.min(MOST_SAMPLERS, Math.max(1, (navigator.hardwareConcurrency || 2) - 1))
const crew = {
  theorist: new Thread(0),
  samplers: Array.from({ length: samplers }, () => new Thread(3 * SLICE_MS)),
}

/** What the controls show. The running job's place trails it while a slider moves. */
let place: Place
let running: { readonly place: Place; readonly job: Job; report(): Report } | undefined

const redraw = throttle(() => running && showReport(running.report(), running.job), REDRAW_REST_MS)
const restartSoon = throttle(restart, RESTART_REST_MS)
const saveSoon = throttle(
  () => history.replaceState(null, '', writeAddress(place)),
  ADDRESS_REST_MS,
)

const showControls = createControls(byId('controls'), (name, value) => {
  const { view, settings } = place
  show({ view, settings: change(settings, name, value) })
  saveSoon()
  // The scale changes only the picture, so the samples are kept.
  if (name === 'axis') redraw()
  else restartSoon()
})

const viewButtons = VIEWS.map((view) => {
  const button = element('button', { type: 'button', title: view.title }, view.name)
  button.addEventListener('click', () => {
    history.pushState(null, '', writeAddress({ view, settings: view.preset }))
    followAddress()
  })
  return button
})
byId('views').append(...viewButtons)

byId('pause').addEventListener('click', () => running?.job.togglePause())
for (const button of byId('downloads').querySelectorAll('button')) {
  button.addEventListener('click', () => {
    const report = running?.report()
    if (running && report?.chart)
      download(button.value as Format, running.place, report, report.chart)
  })
}
addEventListener('hashchange', followAddress)
new ResizeObserver(redraw).observe(byId('chart'))
followAddress()
// Workers load only while this thread is free, so they get a head start.
setTimeout(warmUpDrawing, WORKERS_HEAD_START_MS)

function followAddress(): void {
  const { problems, ...found } = readAddress(location.hash, VIEWS)
  const complaint = `Part of this address was ignored: ${problems.join('; ')}.`
  show(found, problems.length > 0 ? complaint : '')
  restart()
}

function show(next: Place, complaint = ''): void {
  place = next
  showControls(place)
  setText('address-error', complaint)
  setText('title', place.view.title)
  setText('caption', place.view.caption)
  viewButtons.forEach((button, at) => {
    button.ariaPressed = String(VIEWS[at] === place.view)
  })
}

function restart(): void {
  running?.job.cancel()
  const job = new Job(crew, redraw)
  const report = place.view.start(place.settings, job)
  running = { place, job, report: () => report(place.settings.axis === 'log') }
  redraw()
}
