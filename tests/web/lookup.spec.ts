import { expect, type Locator, type Page } from '@playwright/test'
import { generateParcels } from '../../scripts/lib/parcels.mjs'
import { chromiumPath, NO_CHROMIUM } from './chromium.js'
import { button } from './find.js'
import { onDemoServer as test } from './hosts.js'
import { expectSound, PHONE } from './looks.js'

test.skip(!chromiumPath, NO_CHROMIUM)

const COMPARE = 'Compare a hit, a repeat and a miss'
const MARKUP = '<img src="/tracker.png"><b>puffin</b>'

const step = (page: Page, age = 0) => page.getByRole('article').nth(age)
const matches = (page: Page) => step(page).locator('summary')
const stored = (page: Page) => page.locator('#stored summary')
const choose = (page: Page, name: string, buffer: Buffer) =>
  page.locator('#files').setInputFiles({ name, mimeType: 'text/plain', buffer })

async function press(page: Page, name: string): Promise<void> {
  await button(page, name).press('Enter')
  await expect(page.locator('[aria-disabled]')).toHaveCount(0)
}

/** The query and the reply of each request, as the network has them, newest first. */
async function tap(page: Page, pattern: string): Promise<Buffer[][]> {
  const seen: Buffer[][] = []
  await page.context().route(pattern, async (route) => {
    const response = await route.fetch()
    seen.unshift([route.request().postDataBuffer() as Buffer, await response.body()])
    await route.fulfill({ response })
  })
  return seen
}

async function expectShown(shown: Locator, bodies: Buffer[]): Promise<void> {
  const sizes = bodies.map(({ length }) => length.toLocaleString('en'))
  await expect(shown.locator('.remote tr').last().getByRole('cell')).toHaveText(sizes)
  const ends = bodies.map((body) => `…${body.subarray(-12).toString('hex').replace(/../g, ' $&')}`)
  await expect(shown.locator('.hex')).toHaveText(ends)
}

test('looks up parcels, and a hit, a repeat and a miss look alike', async ({ page }) => {
  const seen = await tap(page, '**/requests')
  await page.goto('lookup/')
  await press(page, COMPARE)
  expect(new Set(seen.map(([query, reply]) => `${query.length} ${reply.length}`)).size).toBe(1)
  for (const age of [0, 1, 2]) await expectShown(step(page, age), seen[age])
  await expect(step(page)).toContainText(/No row found.*same sizes as in step 3, and 99\.\d%/)
  await expect(step(page, 1)).toContainText(/rows found.*same sizes as in step 2, and 99\.\d%/)

  const key = page.getByRole('textbox', { name: 'Parcel number' })
  await key.fill(' 29999 ')
  await key.press('Enter')
  await expect(step(page).getByRole('heading')).toHaveText('Look up 29999')
  await press(page, '27182')
  const table = [...generateParcels(1)]
  for (const [age, parcel] of ['27182', '29999', '99999', '14142'].entries()) {
    const rows = table.filter(({ Parcel }) => Parcel === parcel)
    const cells = rows.flatMap((row) => Object.values(row).slice(1))
    await expect(step(page, age).locator('.rows tbody tr > *')).toHaveText(cells)
  }
  await expectSound(page)

  // A bad reply must not change what the server sees next.
  await page.context().route('**/requests', (route) => route.fulfill({ body: 'no' }), { times: 1 })
  await press(page, COMPARE)
  await expect(step(page, 2)).toContainText('This step failed.')
  await expect(page.getByRole('alert')).not.toBeEmpty()
  expect(seen).toHaveLength(7)
})

test.describe('on a phone, in the dark', () => {
  test.use({ viewport: PHONE, isMobile: true, colorScheme: 'dark' })

  test('stores, searches and removes documents, which stay text', async ({ page }) => {
    const seen = await tap(page, '**/searches')
    await page.goto('lookup/')
    await page.getByRole('link', { name: 'Keyword search' }).click()
    await press(page, 'Store the samples')
    await press(page, 'invoice Friday')
    await expect(matches(page)).toHaveText(['Invoice 117'])
    await page.getByLabel('Any keyword').check()
    await press(page, 'Search')
    await expect(matches(page)).toHaveText(['Invoice 117', 'Invoice 118', 'A surprise party'])
    await expect(step(page)).toContainText(/bodies\/.{4}… and 4 more.*same sizes as in step 3/)
    await expectShown(step(page), seen[0])

    await page.getByLabel('Clear, as hashes').check()
    await press(page, COMPARE)
    expect(seen[1][0]).toEqual(seen[2][0])
    await expect(step(page, 1)).toContainText(/2 of 5 documents.*very same query as in step 5/s)
    await expect(step(page)).toContainText(/0 of 5 documents.*same sizes as in step 6/)

    await page.getByText('Write your own').click()
    await page.getByRole('textbox', { name: 'Your document' }).fill(MARKUP)
    await press(page, 'Encrypt and store')
    await choose(page, '<b>old</b>.txt', Buffer.from('café', 'latin1'))
    await expect(page.locator('#store-error')).toContainText('<b>old</b>.txt is not plain text')
    await choose(page, 'long.txt', Buffer.from(`${'w'.repeat(6000)} 支付发票`))
    await expect(stored(page)).toHaveCount(7)
    await button(page, "Remove The keeper's diary").press('Enter')
    await expect(page.getByRole('heading', { name: 'Store documents' })).toBeFocused()

    await page.reload()
    await expect(stored(page)).toHaveCount(6)
    await page.getByLabel('Any keyword').check()
    await page.getByRole('textbox', { name: 'Keywords' }).fill('PUFFIN, 发票 & <i>x</i>')
    await press(page, 'Search')
    await expect(matches(page)).toHaveText([MARKUP, `${'w'.repeat(48)}…`])
    await matches(page).last().click()
    await expect(page.locator('main :is(img, b, i)')).toHaveCount(0)
    await expectSound(page)

    await press(page, 'Delete all documents and keys')
    await expect(stored(page)).toHaveCount(0)
    await expect(step(page)).toContainText('DELETE /notes/collections/')
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0)
  })
})
