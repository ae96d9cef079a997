import { expect, type Page } from '@playwright/test'
import { argmax, testDigits } from '../support/mnist.js'
import { chromiumPath, NO_CHROMIUM } from './chromium.js'
import { onDemoServer as test } from './hosts.js'
import { choose, expectOpened, hand, imageFile, pixelsOf, servedInClear } from './inference.js'
import { expectSound, PHONE } from './looks.js'

test.skip(!chromiumPath, NO_CHROMIUM)

/** Strokes as shares of the pad's width and height, x then y. */
const SEVEN = [[0.25, 0.22, 0.75, 0.2, 0.6, 0.5, 0.45, 0.85]]
const SMALL_FOUR_IN_A_CORNER = [
  [0.12, 0.65, 0.09, 0.79, 0.27, 0.78],
  [0.24, 0.64, 0.22, 0.93],
]

const CIFAR_CLASSES = 'airplane automobile bird cat deer dog frog horse ship truck'.split(' ')

test.beforeEach(({ page }) => page.goto('inference/'))

const pick = (page: Page, position: number) =>
  page
    .getByRole('button', { name: /^Handwritten/ })
    .nth(position)
    .click()

async function classify(page: Page): Promise<void> {
  const button = page.getByRole('button', { name: 'Encrypt and classify' })
  await button.click()
  await expect(button).toBeEnabled()
}

async function expectAnswer(page: Page, digit: number | string): Promise<void> {
  expect(await page.getByRole('alert').textContent()).toBe('')
  expect(await page.getByRole('status').textContent()).toBe(`The answer is ${digit}.`)
}

async function onPad(page: Page, strokes: number[][]): Promise<{ x: number; y: number }[][]> {
  await page.locator('#pad').scrollIntoViewIfNeeded()
  const box = await page.locator('#pad').evaluate((pad) => pad.getBoundingClientRect().toJSON())
  return strokes.map((shares) =>
    Array.from({ length: shares.length / 2 }, (_, n) => ({
      x: box.x + box.width * shares[2 * n],
      y: box.y + box.height * shares[2 * n + 1],
    })),
  )
}

test('classifies picked digits, showing the real request and uploading keys once', async ({
  page,
}) => {
  const posts: { path: string; length: number; hex: string }[] = []
  await page.context().route('**/requests', (route) => {
    const body = route.request().postDataBuffer() ?? Buffer.alloc(0)
    const path = new URL(route.request().url()).pathname
    posts.push({ path, length: body.length, hex: body.toString('hex', 0, 96) })
    return route.continue()
  })
  for (const [position, { label }] of testDigits(2).entries()) {
    await pick(page, position)
    await classify(page)
    await expectAnswer(page, label)
    expect((await page.locator('#hex').innerText()).replaceAll(' ', '')).toBe(posts[position].hex)
  }
  expect(posts[0].path).toMatch(/^\/lola\/sessions\//)
  expect(posts[1].path).toBe(posts[0].path)
  expect(posts[1].hex).not.toBe(posts[0].hex)
  await expect(page.locator('#scores tr')).toHaveCount(10)
  await expect(page.locator('#facts')).toContainText(/CKKS.*approximate.*on samples was \d/)
  await expect(page.getByRole('row', { name: /Upload evaluation keys.*reused.*MB/ })).toBeVisible()
  await expectSound(page)
})

test('centres and scales a drawing made with the mouse', async ({ page }) => {
  await page.emulateMedia({ colorScheme: 'dark' })
  for (const [start, ...rest] of await onPad(page, SMALL_FOUR_IN_A_CORNER)) {
    await page.mouse.move(start.x, start.y)
    await page.mouse.down()
    for (const { x, y } of rest) await page.mouse.move(x, y, { steps: 4 })
    await page.mouse.up()
  }
  await classify(page)
  await expectAnswer(page, 4)
  await expectSound(page)
})

test('shows errors, and recovers from them', async ({ page }) => {
  await classify(page)
  await expect(page.getByRole('alert')).toHaveText('Draw or pick a digit first.')
  await page.getByLabel('LoLa-Small').check()
  await pick(page, 0)

  const error = { code: 'SERVER_BUSY', message: '<b>Busy</b>' }
  await page
    .context()
    .route('**/requests', (route) => route.fulfill({ status: 503, json: { error } }))
  await classify(page)
  await expect(page.getByRole('alert')).toHaveText('<b>Busy</b>')
  await expectSound(page)

  await page.context().route('**/requests', (route) => route.fulfill({ body: 'no ciphertext' }))
  await classify(page)
  await expect(page.getByRole('alert')).not.toHaveText(/^$|Busy/)
  await expect(page.locator('#prediction')).toHaveText('?')

  await page.context().unrouteAll()
  await classify(page)
  await expectAnswer(page, testDigits(1)[0].label)
})

test('reads digits from images that are chosen, dropped and pasted', async ({ page }) => {
  await page.getByLabel('LoLa-Small').check()
  const onShadedPaper = await imageFile(page, '<i>seven.jpg', {
    width: 1200,
    height: 900,
    type: 'image/jpeg',
    ground: ['#f4efe2', '#8d887c'],
    ink: { colour: '#223', width: 7, path: 'M700 310L930 300L790 720' },
  })
  await choose(page, onShadedPaper)
  await expectOpened(page, '<i>seven.jpg')
  await classify(page)
  await expectAnswer(page, 7)
  const ink = (await pixelsOf(page, '#sent')).filter((_, at) => at % 4 === 3)
  const inkedRows = new Set(ink.flatMap((level, at) => (level > 64 ? [Math.floor(at / 28)] : [])))
  expect(Math.abs(inkedRows.size - 20)).toBeLessThanOrEqual(1)
  expect(ink.filter((level) => level > 200).length).toBeGreaterThan(30)
  await expectSound(page)

  const size = { width: 100, height: 100 }
  const four = { colour: '#fff', width: 6, path: 'M30 15L22 58L78 55M66 14L62 90' }
  const ground = ['#123', '#123'] as const
  await hand(page, 'drop', [await imageFile(page, 'chalk.png', { ...size, ground, ink: four })])
  await classify(page)
  await expectAnswer(page, 4)

  const zero = { colour: '#000', width: 5, path: 'M50 15a22 35 10 1 0 1 0' }
  await hand(page, 'paste', [await imageFile(page, 'clear.png', { ...size, ink: zero })])
  await classify(page)
  await expectAnswer(page, 0)
})

test('refuses files that it cannot use, and keeps the digit', async ({ page }) => {
  await pick(page, 0)
  const alert = page.getByRole('alert')
  await choose(page, { name: '<b>a.png', mimeType: 'image/png', buffer: Buffer.from('no image') })
  await expect(alert).toContainText('<b>a.png is not an image')
  await choose(page, { name: 'huge.png', mimeType: 'image/png', buffer: Buffer.alloc(26e6) })
  await expect(alert).toHaveText('huge.png has 26 MB. Choose an image of at most 25 MB.')
  const blank = await imageFile(page, 'a.png', { width: 9, height: 9, ground: ['#fff', '#eee'] })
  await hand(page, 'drop', [blank])
  await expect(alert).toContainText('a.png looks blank')
  await hand(page, 'drop', [blank, blank])
  await expect(alert).toHaveText('Choose one image at a time.')
  await hand(page, 'paste', [])
  await expect(alert).toContainText('not a file')
  await expect(page.locator('#pad')).toHaveAccessibleName(/showing a 7/)
})

test('runs CIFAR-10 on an upload, layer by layer, after a dropped connection', async ({ page }) => {
  const button = page.getByRole('button', { name: 'Encrypt and classify' })
  const cells = (row: string) => page.locator(`#layer-totals tr:has-text("${row}") td`)
  await page.getByLabel('CIFAR-10').check()
  await expect(page.locator('#traffic')).toHaveText(/^Each run downloads [\d.]+ MB and uploads/)
  const planned = (await cells('Planned').allTextContents()).slice(0, 3)
  await expect(page.locator('#traffic')).toContainText(`${planned[1]} and uploads ${planned[0]}`)
  await classify(page)
  await expect(page.getByRole('alert')).toHaveText('Open an image or pick a drawing first.')

  const [worker] = page.workers()
  await worker.evaluate(() => {
    const { send } = WebSocket.prototype
    WebSocket.prototype.send = function () {
      WebSocket.prototype.send = send
      this.close()
    }
  })
  await page.getByRole('button', { name: 'Drawn ship' }).click()
  await classify(page)
  await expect(page.getByRole('alert')).toContainText('The connection closed before the run ended')
  await expect(page.locator('#layer-rows tr').first()).toContainText('stopped')

  // The middle square of this picture has the network's size, so scaling leaves its pixels alone.
  const colourAt = (x: number, y: number) => [40 + 3 * x, 200 - 4 * y, 90 + ((x * y) % 50), 255]
  const area = (left: number, width: number) =>
    Array.from({ length: 32 * width }, (_, at) => colourAt(left + (at % width), (at / width) | 0))
  const pixels = area(0, 48).flat()
  await choose(page, await imageFile(page, 'wide.png', { width: 48, height: 32, pixels }))
  await expectOpened(page, 'wide.png')
  await button.click()
  await expect(page.locator('#layer-rows tr').first()).toContainText(/\d m?s$/)
  await expect(page.locator('#layer-rows [aria-current]')).toHaveCount(1)
  await expect(button).toBeEnabled({ timeout: 150_000 })

  const square = area(8, 32)
  const planes = [0, 1, 2].flatMap((colour) => square.map((pixel) => pixel[colour] / 255))
  const expected = await servedInClear('cifar', planes)
  await expectAnswer(page, CIFAR_CLASSES[argmax(expected)])
  const scores = page.locator('#scores data')
  expect(await scores.evaluateAll((all) => all.map(({ value }) => Number(value)))).toEqual(expected)
  expect(await pixelsOf(page, '#sent')).toEqual(square.flat())
  await expect(page.locator('#layer-rows .planned')).toHaveCount(0)
  expect((await cells('Measured').allTextContents()).slice(0, 3)).toEqual(planned)
  await expect(page.locator('#hex')).not.toBeEmpty()
  await expectSound(page)

  await page.setViewportSize(PHONE)
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width)
  await page.screenshot({ path: test.info().outputPath('phone.png'), fullPage: true })

  await button.click()
  await page.getByRole('button', { name: 'Stop' }).press('Enter')
  await expect(page.getByRole('status')).toHaveText('Stopped.')
  await expect(button).toBeFocused()
})

test.describe('on a phone', () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true })

  test('LoLa-Small reads a digit drawn with a finger', async ({ page }) => {
    const device = await page.context().newCDPSession(page)
    const [[start, ...rest]] = await onPad(page, SEVEN)
    await device.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [start] })
    for (const point of rest) {
      await device.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [point] })
    }
    await device.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] })
    await page.getByLabel('LoLa-Small').check()
    const request = page.context().waitForEvent('request', (sent) => sent.method() === 'POST')
    await classify(page)
    expect(new URL((await request).url()).pathname).toBe('/lola-small/sessions')
    await expectAnswer(page, 7)
    await expectSound(page)
  })
})
