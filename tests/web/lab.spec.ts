import { expect, type Page } from '@playwright/test'
import { chromiumPath, NO_CHROMIUM } from './chromium.js'
import { alerts, button, cells, download } from './find.js'
import { onFileServer as test } from './hosts.js'
import { bars, box, expectDone, type } from './lab.js'
import { expectSoundInBothThemes, PHONE } from './looks.js'

test.skip(!chromiumPath, NO_CHROMIUM)

const open = (page: Page, fragment: string) => page.goto(`lab/#${fragment}`)
const trialsDone = async (page: Page) =>
  Number.parseInt((await page.locator('#count').innerText()).replaceAll(',', ''), 10)

test('shows LP by theory, convolution and simulation, within its policy', async ({ page }) => {
  const complaints: string[] = []
  page.on('console', (message) => complaints.push(message.text()))
  page.on('pageerror', (error) => complaints.push(error.message))
  await open(page, 'droppedBits=4&trials=5000')
  await expectDone(page)
  await expect(cells(page, 'Exact convolution')).toHaveText(['2.28%', '449.22'])
  await expect(cells(page, 'Theory: Chernoff bound').first()).toHaveText(/%$/)
  const [rate, deviation] = await cells(page, 'Simulation').allTextContents()
  expect(Math.abs(Number.parseFloat(rate) - 2.28)).toBeLessThan(1.5)
  expect(Math.abs(Number(deviation) - 449)).toBeLessThan(45)
  await expect(cells(page, 'Saving')).toHaveText(/^33\.\d%$/)
  await expect(cells(page, 'Classical')).toHaveText('66 bits')
  await expect(page.locator('#chart .rule line')).toHaveCount(2)
  await expect(page.locator('#chart')).toContainText(/Probability of each value.*Decryption error/)
  // The page's own styles override the shared ones, which have one column.
  await expect(page.locator('.lab')).toHaveCSS('grid-template-columns', /px \S+px$/)
  expect(complaints).toEqual([])
})

for (const [settings, expected] of [
  ['scheme=GSW&n=64&droppedBits=19', 'Saddlepoint approximation'],
  ['scheme=Frodo-II', 'Beyond the threshold'],
  ['scheme=NewHope', 'only upper bounds'],
  ['scheme=BFV', 'for one coefficient'],
]) {
  test(`really encrypts with ${settings}`, async ({ page }) => {
    await open(page, `${settings}&trials=100`)
    await expectDone(page)
    await expect(page.locator('#tables')).toContainText(expected)
    await expect(cells(page, 'Simulation: wrong decryptions').first()).toHaveText('0')
    expect(await bars(page).count()).toBeGreaterThan(5)
  })
}

test('adds up several workers to just the target, and downloads the result', async ({ page }) => {
  await page.addInitScript("Object.defineProperty(navigator, 'hardwareConcurrency', { value: 4 })")
  await open(page, 'mode=fast&trials=200000')
  await expectDone(page)
  expect(page.workers().length).toBe(3 + 1)
  const { scheme, results } = JSON.parse(await download(page, 'JSON'))
  expect([scheme.q, results.simulation.trials]).toEqual([4096, 200_000])
  const rows = (await download(page, 'CSV')).split('\r\n').map((line) => line.split(','))
  const counts = rows.filter(([name]) => name === 'Simulation').map((row) => Number(row[4]))
  expect(counts).toEqual(results.simulation.histogram.counts)

  const svg = await download(page, 'SVG')
  expect(svg).not.toMatch(/var\(|currentColor/)
  await page.goto(`data:image/svg+xml,${encodeURIComponent(svg)}`)
  await expect(page.locator('.series-bars')).toHaveCSS('fill', 'rgb(61, 58, 184)')
  await expect(page.locator('svg')).toContainText('Threshold ±1024')
})

test('works by keyboard, and keeps the settings in the address', async ({ page }) => {
  await open(page, 'mode=fast&trials=1000')
  await box(page, 'Dimension n').focus()
  for (const key of ['Tab', 'ArrowLeft', 'Tab', 'Tab', 'ArrowRight']) await page.keyboard.press(key)
  await expect(page.getByRole('slider', { name: 'Modulus q' })).toBeFocused()
  await type(page, 'Noise width', '2.5')
  await expect(page).toHaveURL(/#v=1&view=explore&n=224&q=8192&sigma=2.5&mode=fast&trials=1000$/)
  await page.reload()
  await expect(box(page, 'Dimension n')).toHaveValue('224')
  // The square root of 2nσ⁴ + σ².
  await expect(cells(page, 'Exact convolution').last()).toHaveText('132.31')
  await button(page, /^Fig. 4.2/).press('Enter')
  await expect(box(page, 'Modulus q')).toHaveValue('4096')
  await page.goBack()
  await expect(box(page, 'Modulus q')).toHaveValue('8192')
})

test('pauses, keeps its samples on the other scale, and resumes', async ({ page }) => {
  await open(page, 'mode=fast&trials=1e10')
  await expect(page.locator('#chart .series-line')).toBeAttached()
  await expect(bars(page).first()).toBeAttached()
  await button(page, 'Pause').click()
  await expect(page.getByRole('status')).toHaveText('Paused.')
  const paused = await trialsDone(page)
  await page.getByLabel('Vertical scale').selectOption('log')
  await expect(page.locator('#chart')).toContainText('10⁻⁶')
  expect(JSON.parse(await download(page, 'JSON')).results.simulation.trials).toBe(paused)
  await button(page, 'Resume').click()
  await expect.poll(() => trialsDone(page)).toBeGreaterThan(paused)
})

test('samples while an analysis hangs, and ends its worker on a change', async ({ page }) => {
  // The analysis of n = 256 never reaches a worker, so only the page itself could compute it.
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage
    Worker.prototype.postMessage = function (this: Worker, message) {
      const hangs = message.path[0] === 'analyze' && message.argumentList[0].value.n === 256
      if (!hangs) post.call(this, message)
    }
  })
  let ended = 0
  page.on('worker', (worker) => worker.on('close', () => ended++))
  await open(page, 'mode=fast&trials=5000')
  await expect(cells(page, 'Classical')).toHaveText('66 bits')
  await expect(page.getByRole('status')).toHaveText('Computing…')
  expect(await bars(page).count()).toBeGreaterThan(5)
  await expect(cells(page, 'Exact convolution')).toHaveText(['…', '…'])
  expect(ended).toBe(0)
  await type(page, 'Dimension n', '64')
  await expect(cells(page, 'Exact convolution').last()).toHaveText('125.5')
  await expect.poll(() => ended).toBe(1)
})

test('computes nothing without its workers, and says so', async ({ page, context }) => {
  await context.route('**/worker-*.js', (route) => route.abort())
  await open(page, '')
  await expect(page.getByRole('status')).toHaveText('Stopped.')
  await expect(alerts(page)).toContainText('did not start')
  expect((await page.getByRole('cell').allTextContents()).join()).not.toMatch(/\d/)
})

test('explains bad links, bad numbers and refusals, and recovers', async ({ page }) => {
  await open(page, 'n=<img src=x>&scheme=Frodo-II&mode=fast&trials=1000')
  await expect(alerts(page)).toHaveText(
    'Part of this address was ignored: n must be a whole number from 1 to 32,768.',
  )
  await type(page, 'Modulus q', '3000')
  await expect(alerts(page)).toHaveText("Frodo's q must be a power of two.")
  await expect(page.locator('#chart svg')).toHaveCount(0)
  await type(page, 'Modulus q', '4096')
  await expect(bars(page).first()).toBeAttached()
  await type(page, 'Noise width', '99')
  await expect(alerts(page)).toHaveText('Noise width σ must be a number from 0.5 to 20.')
})

test('is accessible and fits a phone', async ({ page }) => {
  await page.setViewportSize(PHONE)
  await open(page, 'scheme=BFV&mode=fast&trials=5000')
  await expectDone(page)
  await expectSoundInBothThemes(page)
})
