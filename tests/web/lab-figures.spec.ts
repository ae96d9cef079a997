import { expect, type Page } from '@playwright/test'
import { chromiumPath, NO_CHROMIUM } from './chromium.js'
import { alerts, button, cells, download } from './find.js'
import { onFileServer as test } from './hosts.js'
import { bars, expectDone, type } from './lab.js'
import { expectSound, expectSoundInBothThemes } from './looks.js'

test.skip(!chromiumPath, NO_CHROMIUM)

const open = (page: Page, figure: string) => page.goto(`lab/#view=figure-${figure}`)
const dots = (page: Page) => page.locator('#chart [class^="series-"] circle')

test("4.2 shows DRUM's bias, and computes it afresh for other settings", async ({ page }) => {
  await open(page, '4.2')
  await expect(cells(page, 'Mean error')).toHaveText(['0 (unbiased)', '0.4375'])
  await expect(dots(page)).toHaveCount(16)
  await type(page, 'Dropped bits', '2')
  await expect(cells(page, 'Mean error').last()).toHaveText('0.375')
  await expect(page.getByRole('columnheader').last()).toHaveText('Ours, with your settings')
  await type(page, 'Dropped bits', '0')
  await expect(alerts(page)).toHaveText('Drop at least one bit to draw this figure.')
})

test('4.3 and 4.4 lead to the bound on the length', async ({ page }) => {
  await open(page, '4.3')
  await expect(cells(page, 'Mean of Y').last()).toHaveText('12.3125')
  await expect(dots(page)).toHaveCount(9)
  await button(page, /^Fig. 4.4/).click()
  await expect(cells(page, 'Bound on the length')).toHaveText(['75', '73.31'])
  await expect(page.locator('#chart .series-line')).toHaveCount(3)
})

test('4.5 has both histograms, and is accessible', async ({ page }) => {
  await open(page, '4.5&trials=50000')
  await expectDone(page)
  await expect(page.locator('#chart .series-bars')).toHaveCount(2)
  await expect(cells(page, 'Approximated: exact convolution').last()).toHaveText('0.119%')
  const csv = await download(page, 'CSV')
  for (const name of ['Plain', 'Approximated']) {
    expect(csv).toContain(`${name}: Fitted normal,`)
    const [theirs, ours] = await cells(page, `${name}: simulated deviation`).allTextContents()
    expect(Math.abs(Number(ours) - Number(theirs))).toBeLessThan(8)
  }
  await expectSoundInBothThemes(page)
})

test('4.6 bounds the exact rate at each number of bits', async ({ page }) => {
  await open(page, '4.6&trials=50000')
  await expectDone(page)
  await expect(dots(page)).toHaveCount(5)
  const [exact, bounds] = JSON.parse(await download(page, 'JSON')).chart.series
  expect(exact.points[4].y).toBeCloseTo(23.44, 2)
  for (const { x, y } of exact.points) expect(bounds.points[x].y).toBeGreaterThan(y)
  expect(bounds.points[4].y).toBeLessThan(34)
})

test("4.7 finds that 19 bits fit GSW's budget", async ({ page }) => {
  await open(page, '4.7')
  await expect(cells(page, 'Largest α within it').last()).toHaveText('19')
  await expect(cells(page, 'σ‖a‖ at α = 19')).toHaveText(['3,626,289', /^33,[67]\d\d,\d{3}$/])
  await expect(cells(page, 'Budget')).toHaveText(['54,025,843', '35,603,584'])
})

test('6.5 fills with runs near the computed rate', async ({ page }) => {
  await open(page, '6.5')
  await expect(cells(page, 'Deviation in bits').last()).toHaveText(/\d/)
  await expect(bars(page).first()).toBeAttached()
  await expect(page.locator('#count')).toHaveText(/of 240 runs$/)
  await expect(page.locator('#chart .rule line')).toHaveCount(1)
  const { mean, computedRate } = JSON.parse(await download(page, 'JSON')).results
  expect(Math.abs(mean - Math.log2(computedRate))).toBeLessThan(15)
})

test('a zero bit wipes out the noise of a ring-GSW chain', async ({ page }) => {
  const noise = async (row: string) => Number(await cells(page, row).first().textContent())
  await page.goto('lab/#view=zero-error')
  await expectDone(page)
  const once = await noise('Product 1, by 1')
  expect((await noise('Product 7, by 1')) / once / Math.sqrt(7)).toBeCloseTo(1, 1)
  await expect(cells(page, 'Product 2, by 1').last()).toHaveText(/×10⁵$/)
  await expect(cells(page, 'Product 3, by 1').last()).toHaveText('refused')
  await expect(page.getByRole('combobox', { name: 'Scheme' })).toBeHidden()
  await expectSound(page)

  // The second click cancels the work of the first.
  await button(page, /^Bit 16$/).click()
  await button(page, /^Bit 7$/).click()
  await expect(cells(page, 'Product 7, by 0').first()).toHaveText(/\d/)
  await expectDone(page)
  expect((await noise('Product 7, by 0')) / once).toBeCloseTo(1, 1)
  await expect(page).toHaveURL(/bits=1111110011101110/)
})
