// What the pages kept in a browser in any release must open in this one, and the work must go on.
import { mkdirSync, writeFileSync } from 'node:fs'
import { expect, type Page } from '@playwright/test'
import { createServer } from 'cipherloom/server'
import { chromiumPath, NO_CHROMIUM } from './chromium.js'
import { button, cells } from './find.js'
import { hostedFile, OLD_SERVER, sample, sampleText } from './stored.js'
import { pickSheet, restore, withBrowsers } from './study.js'

const CENTURY_MS = 100 * 365 * 24 * 3600 * 1000

/** Today's pages, on a server with the data and services of the one that made the samples. */
const test = withBrowsers.extend<{ site: string }>({
  site: async ({ files }, use, testInfo) => {
    const data = testInfo.outputPath('data')
    mkdirSync(data, { recursive: true })
    writeFileSync(`${data}/cipherloom.db`, hostedFile('cipherloom.db'))
    const [inbox, notes, parcels] = ['inbox', 'notes', 'table'].map((name) =>
      hostedFile(`${name}-service.bin`),
    )
    const server = await createServer({
      services: { inbox, notes, parcels },
      data,
      static: files.folder,
      workers: 1,
      limits: { dataIdleMs: CENTURY_MS },
    })
    await use(await server.listen(0))
    await server.close()
  },
})

test.skip(!chromiumPath, NO_CHROMIUM)

/** Makes the study page's database as its first version did. */
async function plantDatabase(page: Page, site: string): Promise<void> {
  const { seats, states } = JSON.parse(sampleText('study-database').replaceAll(OLD_SERVER, site))
  for (const key in states) states[key] = hostedFile(states[key]).toString('base64')
  await page.goto(site)
  await page.evaluate(
    ([seats, states]) =>
      new Promise((resolve) => {
        const request = indexedDB.open('cipherloom-studies', 1)
        request.onupgradeneeded = () => {
          const seatStore = request.result.createObjectStore('seats', { keyPath: 'key' })
          const stateStore = request.result.createObjectStore('states')
          for (const seat of seats) {
            seatStore.put(seat)
            const state = Uint8Array.from(atob(states[seat.key]), (letter) => letter.charCodeAt(0))
            stateStore.put(state, seat.key)
          }
        }
        request.onsuccess = () => resolve(request.result.close())
      }),
    [seats, states],
  )
}

test('a stored study and a backup finish together, and old results still show', async ({
  newBrowser,
  site,
}) => {
  const [page, moved] = [await newBrowser(), await newBrowser()]
  await plantDatabase(page, site)
  await page.goto(`${site}/study/?seat=${sample('study-links').seat}`)
  await expect(cells(page, 'loss')).toHaveText(['123', '61.5'])

  await page.goto(`${site}/study/`)
  const saved = page.locator('#saved li')
  await expect(saved).toContainText([/Party 2 · Collecting sheets/, /Party 1 · Done/])
  await saved.first().getByRole('link').click()
  await pickSheet(page, 'mine.csv', 'loss\n80')
  await button(page, 'Encrypt and submit').click()

  await restore(moved, site, sampleText('study-backup').replace(OLD_SERVER, site))
  await expect(moved.locator('#notice')).toContainText('restored')
  for (const each of [page, moved])
    await expect(each.locator('#joint td')).toHaveText(['200', '100'])
})

test('an open study page lets a later one upgrade its database, and then says so', async ({
  newBrowser,
  files,
}) => {
  const page = await newBrowser()
  await page.goto(`${files.url}/study/`)
  await expect(page.locator('#saved')).toContainText('None yet')
  const outcome = await page.evaluate(
    () =>
      new Promise((resolve) => {
        const request = indexedDB.open('cipherloom-studies', 1000)
        request.onsuccess = request.onblocked = request.onerror = ({ type }) => resolve(type)
      }),
  )
  expect(outcome).toBe('success')
  await page.reload()
  await expect(page.locator('#page-error')).toContainText('need a newer study page')
})

test("a tab's keys open its mail and its documents", async ({ newBrowser, site }) => {
  const page = await newBrowser()
  await page.goto(site)
  await page.evaluate((items) => void Object.assign(sessionStorage, items), {
    'cipherloom-mail-keys': hostedFile('recipient.bin').toString('base64'),
    'cipherloom-search-keys': hostedFile('collection.bin').toString('base64'),
  })
  await page.goto(`${site}/mail/`)
  await expect(page.locator('.mail-text')).toHaveText('free pills today')
  await expect(page.locator('.verdict')).toHaveText('Spam')
  await page.goto(`${site}/lookup/#search`)
  await expect(page.locator('#stored summary')).toHaveText([
    'the quarterly report',
    'lunch on friday',
  ])
})
