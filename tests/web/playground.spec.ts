import { expect, type Page } from '@playwright/test'
import { chromiumPath, NO_CHROMIUM } from './chromium.js'
import { alerts, button } from './find.js'
import { onFileServer as test } from './hosts.js'
import { expectSound, expectSoundInBothThemes, PHONE } from './looks.js'

test.skip(!chromiumPath, NO_CHROMIUM)

const STRICT = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
test.beforeEach(({ page }) => page.goto('playground/'))

const press = (page: Page, name: string) => button(page, name).click()
const formula = (page: Page) => page.getByRole('textbox', { name: 'Formula' })
const input = (page: Page, name: string) => page.getByRole('group', { name: `Input ${name}` })
const column = (page: Page, body: string, position: number) =>
  page.locator(`${body} td:nth-of-type(${position})`).allTextContents()

/** Gives the decrypted values. */
async function run(page: Page): Promise<string[]> {
  await press(page, 'Encrypt and run')
  await expect(page.locator('#run')).toBeEnabled({ timeout: 150_000 })
  expect(await alerts(page).allTextContents()).toEqual([])
  await expect(page.getByRole('status')).toHaveText('Done.')
  return column(page, '#outputs', 1)
}

async function expectNoiseWithinPrediction(page: Page): Promise<void> {
  const predicted = (await column(page, '#noise-steps', 1)).map(Number)
  const measured = (await column(page, '#noise-steps', 2)).map(Number)
  expect(measured.length).toBeGreaterThan(1)
  expect(measured.filter((noise, step) => !(noise < predicted[step]))).toEqual([])
  await expect(page.locator('#chart circle')).toHaveCount(2 * measured.length)
  await expect(page.locator('#chart svg')).toBeVisible()
  await expect(page.locator('#chart')).toContainText('limit')
}

const sigmoid = (x: number) => 0.5 + 0.235 * x - 0.0122 * x ** 3 + 0.00033 * x ** 5

async function expectWithin(page: Page, tolerance: number, expected: number[]): Promise<void> {
  for (const values of [await run(page), await column(page, '#outputs', 2)]) {
    expect(values).toHaveLength(expected.length)
    const errors = values.map((value, i) => Math.abs(Number(value) - expected[i]))
    expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance)
  }
  await expect(page.locator('#facts')).toContainText(`within ${tolerance}`)
  await expectNoiseWithinPrediction(page)
}

async function expectExact(page: Page, expected: number | bigint, fact: string): Promise<void> {
  expect(await run(page)).toEqual([String(expected)])
  await expect(page.locator('#facts')).toContainText(fact)
  await expectNoiseWithinPrediction(page)
}

test('the polynomial is within its tolerance', async ({ page }) => {
  await press(page, 'Polynomial')
  await expectWithin(page, 0.001, [-3, -1, 0, 2].map(sigmoid))
})

test('the mean and variance are within their tolerance, and the page is accessible', async ({
  page,
}) => {
  await press(page, 'Mean and variance')
  await page.getByText('What a formula can use').click()
  await expectWithin(page, 0.01, [50, 400])
  await expectSoundInBothThemes(page)
})

test('the comparison is exact', async ({ page }) => {
  await press(page, '8-bit comparison')
  await expectExact(page, 1, 'BFV')
})

test('wide integers are exact, and fit a phone', async ({ page }) => {
  await page.setViewportSize(PHONE)
  await press(page, 'Wide integers')
  await page.getByText('What a formula can use').click()
  await expectExact(page, (2n ** 64n - 1n) * 12345678901234567890n + 1n, 'exact')
  await expectSoundInBothThemes(page)
})

test('the hidden formula is exact', async ({ page }) => {
  await press(page, 'Hidden formula')
  await expectExact(page, 240 - 30 + 210 + 469 + 40, 'hides the weights')
})

test('draws a measured noise of 0, which no log scale holds', async ({ page }) => {
  await press(page, 'Wide integers')
  await formula(page).fill('a - a')
  expect(await run(page)).toEqual(['0'])
  expect(await column(page, '#noise-steps', 2)).toContain('0')
  await expectNoiseWithinPrediction(page)
})

test('the refused example gives advice that works', async ({ page }) => {
  await press(page, 'Refused')
  await expect(alerts(page)).toContainText('narrower ranges')
  await expect(page.locator('#plan')).toBeHidden()
  await expectSound(page)
  await page.getByLabel('From').fill('-1')
  await page.getByLabel('To', { exact: true }).fill('1')
  expect(Math.abs(Number((await run(page))[0]) - 0.9 ** 16)).toBeLessThanOrEqual(0.01)
})

test('shows the place of an error, and drops the results that it outdates', async ({ page }) => {
  await page.emulateMedia({ colorScheme: 'dark' })
  await run(page)
  await formula(page).fill('y = x + 1\ny * * 2')
  await expect(alerts(page)).toContainText(/Syntax error.*Line 2, column 5/)
  await expect(page.locator('#plan:visible, #result:visible, #noise:visible')).toHaveCount(0)
  await expectSound(page)
  // Only the library, in the worker, knows that these lengths differ.
  await formula(page).fill('1 + dot(x, [1, 2])')
  await expect(alerts(page).locator('mark')).toHaveText('dot(x, [1, 2])')
  await formula(page).fill('sum(x)')
  await page.getByLabel('Values to run on').fill('1, 2, 3, 4, 5, 6, 7, 11')
  await press(page, 'Encrypt and run')
  await expect(alerts(page)).toContainText('outside its range')
})

test('markup stays text, wherever it is typed', async ({ page }) => {
  const markup = '<img src=x><b>bold</b>'
  const fields = [formula(page), page.getByLabel('Tolerance'), page.getByLabel('Name')]
  for (const field of fields) {
    await field.fill(`"${markup}"`)
    await expect(alerts(page)).toContainText(markup)
    await expect(page.locator('main img, main b')).toHaveCount(0)
    await press(page, 'Polynomial')
  }
})

test('inputs can be added, filled at random and removed', async ({ page }) => {
  await press(page, 'Add an input')
  const added = input(page, 'y')
  await added.getByLabel('Type').selectOption('integer')
  await added.getByLabel('Length').fill('3')
  await added.getByLabel('From').fill('100')
  await added.getByLabel('To', { exact: true }).fill('2 ** 20')
  await added.getByRole('button', { name: 'Random values' }).click()
  await input(page, 'x').getByRole('button', { name: 'Remove' }).click()
  await expect(alerts(page)).toContainText('no input or earlier value "x"')
  await formula(page).fill('1 - 2 * y')
  const values = (await added.getByLabel('Values to run on').inputValue()).split(',').map(Number)
  expect(await run(page)).toEqual(values.map((y) => String(1 - 2 * y)))
  await run(page)
  await expect(page.locator('#times')).toContainText('reused')
})

test('an edit ends the worker that is still planning', async ({ page }) => {
  // Holding back the compiler's download keeps the first worker busy for as long as the test needs.
  // The first page must be done with its own download, and the route must stay, or it lets go.
  await expect(page.getByRole('status')).toContainText('Ready to run')
  let downloads = 0
  await page.context().route('**/compile-*.js', (route) => downloads++ > 0 && route.continue())
  await page.reload()
  await expect.poll(() => downloads).toBe(1)
  await expect(page.getByRole('status')).toContainText('Planning')
  const [busy] = page.workers().slice(-1)
  const ended = new Promise((resolve) => busy.once('close', resolve))
  await formula(page).fill('x[1] * 2')
  await ended
  expect(Number((await run(page))[0])).toBeCloseTo(-3, 1)
})

test('the first example works under a strict policy, in the worker too, and sends nothing', async ({
  page,
}) => {
  const methods = new Set<string>()
  // A worker takes its policy from its own response, not from the page's meta element.
  await page.context().route('**/*', async (route) => {
    methods.add(route.request().method())
    const response = await route.fetch()
    const headers = { ...response.headers(), 'content-security-policy': STRICT }
    await route.fulfill({ response, headers })
  })
  const violations: string[] = []
  await page.exposeFunction('noteViolation', (directive: string) => violations.push(directive))
  await page.addInitScript(
    "addEventListener('securitypolicyviolation', (event) => noteViolation(event.violatedDirective))",
  )
  await page.reload()
  await expectWithin(page, 0.01, [8.925 ** 2])
  expect(violations).toEqual([])
  expect([...methods]).toEqual(['GET'])
})

test('copies the code', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await press(page, 'Copy')
  await expect(page.locator('#copied')).toHaveText('Copied.')
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('x.dot(w).square()')
})
