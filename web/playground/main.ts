import { byId } from '../shared/dom.js'
import { formatMs } from '../shared/format.js'
import { printCode } from './code.js'
import { clearCode, showCode } from './code-view.js'
import { Editor } from './editor.js'
import { Engine } from './engine.js'
import { type Draft, type Job, readJob, readValues, type Values } from './job.js'
import { clearNoise, showNoise } from './noise-view.js'
import { clearPlan, showPlan } from './plan-view.js'
import { clearResult, showResult } from './result-view.js'
import { showBusy, showDone, showError } from './status-view.js'

const TYPING_PAUSE_MS = 400

const engine = new Engine()
const runButton = byId('run')
/** Counts edits and runs, so that an answer to an earlier one is dropped. */
let latest = 0
let typingTimer: ReturnType<typeof setTimeout> | undefined

const editor: Editor = new Editor({
  change(isTyping) {
    if (!isTyping) return void refresh('plan')
    dropEarlierWork()
    // The old plan stays, so that the page doesn't jump at each key, but it is marked as old.
    byId('answers').classList.add('stale')
    showBusy('Waiting for you to finish typing…')
    typingTimer = setTimeout(() => refresh('plan'), TYPING_PAUSE_MS)
  },
  error: (error) => showError(error, editor.draft.formula),
})

runButton.addEventListener('click', () => {
  // Unlike `disabled`, this attribute leaves the keyboard's focus on the button.
  if (runButton.getAttribute('aria-disabled') !== 'true') refresh('run')
})

refresh('plan')

function dropEarlierWork(): void {
  latest++
  clearTimeout(typingTimer)
  runButton.removeAttribute('aria-disabled')
  clearResult()
  clearNoise()
}

async function refresh(goal: 'plan' | 'run'): Promise<void> {
  dropEarlierWork()
  const turn = latest
  const ifLatest = async <T>(work: Promise<T>): Promise<T> => {
    const value = await work
    if (turn !== latest) throw new Error('A later edit replaced this one.')
    return value
  }
  const { draft } = editor
  if (goal === 'run') runButton.setAttribute('aria-disabled', 'true')
  clearPlan()
  clearCode()
  byId('answers').classList.remove('stale')
  try {
    const job = readOrCancel(draft)
    showBusy('Planning… This can take up to a minute; an edit cancels it.')
    const { plan, compileMs } = await ifLatest(engine.compile(job))
    showPlan(plan)
    showCode(printCode(job, valuesIfReadable(draft)))
    if (goal === 'plan') return showDone(`Planned in ${formatMs(compileMs)}. Ready to run.`)

    const values = readValues(draft)
    showBusy('Encrypting, computing and decrypting…')
    showResult(plan, await ifLatest(engine.run(values)))
    showBusy('Measuring the noise…')
    showNoise(plan, await ifLatest(engine.inspect(values)))
    showDone('Done.')
  } catch (error) {
    if (turn === latest) showError(error, draft.formula)
  } finally {
    if (turn === latest) runButton.removeAttribute('aria-disabled')
  }
}

/** An edit that breaks the formula also makes the running compile useless. */
function readOrCancel(draft: Draft): Job {
  try {
    return readJob(draft)
  } catch (error) {
    engine.cancel()
    throw error
  }
}

/** A plan needs no values, so their faults wait until the user runs it. */
function valuesIfReadable(draft: Draft): Values | undefined {
  try {
    return readValues(draft)
  } catch {
    return undefined
  }
}
