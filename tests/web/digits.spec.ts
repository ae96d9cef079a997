import { expect, type Page, test } from '@playwright/test'
import { testDigits } from '../support/mnist.js'
import { chromiumPath, NO_CHROMIUM } from './chromium.js'
import { expectAccessible, serveDemo } from './demo.js'

test.skip(!chromiumPath, NO_CHROMIUM)

/** Strokes as shares of the pad's width and height, x then y. */
const SEVEN = [[0.25, 0.22, 0.75, 0.2, 0.6, 0.5, 0.45, 0.85]]
const SMALL_FOUR_IN_A_CORNER = [
  [0.12, 0.65, 0.09, 0.79, 0.27, 0.78],
  [0.24, 0.64, 0.22, 0.93],
]

const demo = serveDemo()
test.beforeEach(({ page }) => page.goto(demo.url))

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

async function expectAnswer(page: Page, digit: number): Promise<void> {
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
  await expectAccessible(page)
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
  await expectAccessible(page)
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
  await expectAccessible(page)

  await page.context().route('**/requests', (route) => route.fulfill({ body: 'no ciphertext' }))
  await classify(page)
  await expect(page.getByRole('alert')).not.toHaveText(/^$|Busy/)
  await expect(page.locator('#prediction')).toHaveText('?')

  await page.context().unrouteAll()
  await classify(page)
  await expectAnswer(page, testDigits(1)[0].label)
})

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true })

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
    expect((await request).url()).toBe(`${demo.url}/lola-small/sessions`)
    await expectAnswer(page, 7)
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360)
    await expectAccessible(page)
  })
})
