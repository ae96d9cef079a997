import { proxy } from 'comlink'
import { byId } from '../shared/dom.js'
import { RemoteWorker } from '../shared/remote-worker.js'
import { clearAnswer, showAnswer } from './answer-view.js'
import { clearCost, showCost } from './cost-view.js'
import type { Digit } from './digit.js'
import { markPicked, showGallery } from './gallery.js'
import { Pad } from './pad.js'
import { clearRequest, showRequest } from './request-view.js'
import { loadTestDigits } from './test-digits.js'
import type { Classify, Progress } from './worker.js'

const STATUS: Record<Progress['step'], string> = {
  makingKeys: 'Making keys…',
  sendingKeys: 'Uploading the evaluation keys…',
  encrypting: 'Encrypting…',
  computing: 'The server is computing…',
}

const worker = new RemoteWorker<Classify>(
  () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
)
const pad = new Pad(() => markPicked())
const button = byId('classify')

button.addEventListener('click', async () => {
  // Unlike `disabled`, this attribute leaves the keyboard's focus on the button.
  if (button.getAttribute('aria-disabled') === 'true') return
  button.setAttribute('aria-disabled', 'true')
  clearResults()
  try {
    const { digit } = pad
    if (!digit) throw new Error('Draw or pick a digit first.')
    await run(digit)
  } catch (error) {
    showError(error)
  } finally {
    button.removeAttribute('aria-disabled')
  }
})

clearResults()
loadTestDigits().then((digits) => showGallery(digits, (digit) => pad.show(digit)), showError)

async function run(digit: Digit): Promise<void> {
  const model = byId('models').querySelector<HTMLInputElement>(':checked')?.value
  const url = new URL(`./${model}`, document.baseURI).href
  // Progress comes over a port of its own, so it can arrive after the result.
  let running = true
  const onProgress = (progress: Progress) => {
    if (running) byId('status').textContent = STATUS[progress.step]
    if (progress.step === 'computing') showRequest(progress.request)
  }
  const result = await worker
    .call((classify) => classify(url, digit.pixels, proxy(onProgress)))
    .finally(() => {
      running = false
    })
  byId('status').textContent = `The answer is ${showAnswer(digit, result.output)}.`
  showCost(result)
}

function clearResults(): void {
  byId('error').textContent = ''
  clearRequest()
  clearAnswer()
  clearCost()
}

function showError(error: unknown): void {
  byId('status').textContent = ''
  byId('error').textContent = error instanceof Error ? error.message : String(error)
}
