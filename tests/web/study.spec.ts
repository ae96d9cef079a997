import { expect, type Page } from '@playwright/test'
import { createServer, type Server } from 'cipherloom/server'
import { createStudy, join } from 'cipherloom/statistics'
import Papa from 'papaparse'
import { xlsxFile } from '../formats/support/xlsx-file.js'
import { serveUntilKilled } from '../support/processes.js'
import { chromiumPath, NO_CHROMIUM } from './chromium.js'
import { button, download } from './find.js'
import { expectSound, PHONE } from './looks.js'
import {
  createInvitations,
  dropSheet,
  file,
  paste,
  pickSheet,
  restore,
  withBrowsers as test,
} from './study.js'
import { clearHistogram, clearSummary, KIND, kinds, PEOPLE, sheetOf } from './study-breaches.js'

test.skip(!chromiumPath, NO_CHROMIUM)

const servers: Server[] = []
test.afterAll(() => Promise.all(servers.map((server) => server.close())))

const TITLE = 'Breaches <img src=x onerror=alert(1)> <b>2009</b>'
const EDGES = [0, 1000, 10_000, 100_000, 10_000_000]
const MONEY = { loss: { min: '-1000000000000000000', max: '1000000000000000000', decimals: 2 } }

async function expectSoundOnDarkPhone(page: Page): Promise<void> {
  await page.setViewportSize(PHONE)
  await page.emulateMedia({ colorScheme: 'dark' })
  await expectSound(page)
}

async function createBreachStudy(page: Page, site: string): Promise<string[]> {
  await page.goto(`${site}/study/`)
  await page.getByRole('link', { name: 'Create a study' }).click()
  await page.getByLabel('Title').fill(TITLE)
  await page.getByLabel('Parties, one name').fill('Ada\nBen\n<i>Cy</i>')
  const column = (number: number) => page.getByRole('group', { name: `Column ${number}` })
  await column(1).getByLabel('Name').fill(PEOPLE)
  await button(page, 'Create the invitations').click()
  await expect(page.locator('#create-error')).toContainText(`The highest value of "${PEOPLE}"`)
  await column(1).getByLabel('Highest value').fill('10000000')
  await column(1).getByLabel('Histogram').fill(EDGES.join(', '))
  await button(page, 'Add a column').click()
  await page.keyboard.type(KIND)
  await column(2).getByLabel('Holds').selectOption('Category')
  await column(2).getByLabel('Categories').fill(kinds.join('\n'))
  await column(2).getByLabel('Group totals').check()
  await expect(page.locator('#summary')).toContainText(`By ${KIND}`)
  await expectSound(page)
  return createInvitations(page)
}

test('three browsers get exactly the clear totals of a split table', async ({
  newBrowser,
  demo,
  files,
}) => {
  const [ada, ben, cy] = [await newBrowser(), await newBrowser(), await newBrowser()]
  const links = await createBreachStudy(ada, demo.url)

  await ada.goto(links[0])
  await expect(ada.getByRole('heading', { level: 1 })).toHaveText(TITLE)
  await expect(ada.locator('main :is(img, b, i)')).toHaveCount(0)
  await expect(ada).toHaveURL(/\/study\/\?seat=\w+$/)
  await expect(ada.locator('#trust')).toContainText('you trust its operator')
  await dropSheet(ada, 'wrong.csv', `${KIND},${PEOPLE}\n${kinds[0]},7\n${kinds[0]},10000001`)
  await expect(ada.locator('#sheet-error')).toContainText('B3')
  await expect(ada.locator('#submit')).toBeHidden()
  await dropSheet(ada, 'ada.csv', Papa.unparse(sheetOf(0, 3)))
  await expect(ada.locator('#own')).toContainText(`${sheetOf(0, 3).length - 1} rows`)
  const listing = await fetch(links[0].replace(/#.*/, '/messages'))
  expect(await listing.json(), 'looking and previewing send nothing').toEqual({ slots: [] })
  await expect(ada.locator('#unverified')).toBeVisible()
  await button(ada, 'Take part, encrypt and submit').click()
  await expect(ada.locator('#stage')).toHaveText('Waiting for Ben and <i>Cy</i> to join.')
  await ada.reload()
  await expect(ada.locator('#input-state')).toContainText('saved in this browser')

  await paste(ben, files.url, links[1])
  await expect(ben.locator('#trust')).toContainText(
    `This page comes from ${new URL(files.url).origin}`,
  )
  await button(ben, 'Take part').click()
  await cy.goto(links[2])
  await button(cy, 'Take part').click()
  await expect(cy.locator('#stage')).toHaveText('Waiting for Ben and you to submit.')
  const fingerprint = await cy.locator('#fingerprint').innerText()
  expect(fingerprint).toMatch(/^(\w{4} ){9}\w{4}$/)
  for (const page of [ada, ben]) await expect(page.locator('#fingerprint')).toHaveText(fingerprint)

  const backup = await download(cy, 'Download a backup')
  await cy.close()
  const moved = await newBrowser()
  await moved.goto(links[2])
  await expect(moved.locator('#page-error')).toContainText('has been used')
  await restore(moved, demo.url, backup)
  await expect(moved.locator('#notice')).toContainText('restored')
  await pickSheet(moved, 'cy.csv', Papa.unparse(sheetOf(2, 3), { delimiter: ';' }))
  await button(moved, 'Encrypt and submit').click()

  const cells = sheetOf(1, 3).map((row) => row.map((cell) => (/^\d+$/.test(cell) ? +cell : cell)))
  await pickSheet(ben, 'ben.xlsx', xlsxFile({ Draft: cells.slice(0, 3), Final: cells }))
  await ben.getByLabel('Worksheet').selectOption('Final')
  await expect(ben.locator('#submit')).toBeVisible()
  await expect(ben.locator('#unverified')).toBeHidden()
  await expectSoundOnDarkPhone(ben)
  await button(ben, 'Encrypt and submit').click()

  for (const page of [ada, ben, moved]) {
    expect(JSON.parse(await download(page, 'Download JSON'))).toMatchObject({
      ...clearSummary(),
      contributors: 3,
      histograms: [{ counts: clearHistogram(EDGES) }],
      groups: [{ groups: kinds.map((kind) => ({ key: [kind], ...clearSummary(kind) })) }],
    })
  }
  const total = clearSummary().totals[PEOPLE]
  expect(await download(ada, 'Download CSV')).toContain(`total,${PEOPLE},,${total}\r\n`)
  await expect(ada.locator('#fingerprint-advice')).toBeHidden()
  await expect(ada.locator('#joint')).toContainText(BigInt(total).toLocaleString('en'))
  await expect(ada.locator('main :is(img, b, i)')).toHaveCount(0)

  // The backup is from before the submission, so its state is the smaller one.
  await restore(moved, demo.url, backup)
  await expect(moved.locator('#notice')).toContainText('was not used')
  const stateOf = (text: string) => JSON.parse(text).state.length
  expect(stateOf(await download(moved, 'Download a backup'))).toBeGreaterThan(stateOf(backup))
  await expectSoundOnDarkPhone(moved)
})

test('closes early with exact money, and outlasts its server', async ({ newBrowser, files }) => {
  const data = test.info().outputPath('data')
  let server = await createServer({ data })
  try {
    const url = await server.listen(0)
    const { invitations } = await createStudy(
      url,
      { parties: 3, threshold: 2, minParties: 2, columns: MONEY },
      { page: `${files.url}/study/` },
    )
    const page = await newBrowser()
    await page.goto(invitations[0])
    await pickSheet(page, 'mine.csv', 'loss;note\n1.000;a')
    await page.getByLabel('Decimal mark').selectOption(',')
    await button(page, 'Take part, encrypt and submit').click()
    await expect(page.locator('#stage')).toContainText('to join')

    await server.close()
    await page.reload()
    await expect(page.locator('#notice')).toContainText("can't be reached")
    server = await createServer({ data })
    await server.listen(Number(new URL(url).port))
    await expect(page.locator('#notice')).toBeEmpty()

    const store = { load: () => undefined, save() {} }
    const others = await Promise.all(invitations.slice(1).map((link) => join(link, { store })))
    await others[0].submit([{ loss: '900719925474099301.01' }])
    const finished = Promise.all(others.map((other) => other.waitForResults()))
    page.once('dialog', (dialog) => dialog.accept())
    await button(page, 'Close early').click()
    await expect(page.locator('#joint')).toContainText('900,719,925,474,100,301.01')
    await expect(page.getByRole('row', { name: 'Party 3' })).toContainText('Not counted')
    await finished

    await server.close()
    await page.reload()
    await expect(page.locator('#joint')).toContainText('900,719,925,474,100,301.01')
  } finally {
    await server.close()
  }
})

test('keeps a study to one tab, lists it and forgets it', async ({ newBrowser, demo }) => {
  const { invitations } = await createStudy(demo.url, { parties: 2, columns: MONEY })
  const first = await newBrowser()
  await first.goto(invitations[0])
  await button(first, 'Take part').click()
  await expect(first.locator('#stage')).toContainText('Party 2')
  const backup = JSON.parse(await download(first, 'Download a backup'))

  const page = await first.context().newPage()
  await page.goto(`${demo.url}/study/`)
  await expectSound(page)
  await page.getByRole('link', { name: 'Joint statistics' }).click()
  await expect(page.locator('#notice')).toContainText('another tab')
  await first.close()
  await expect(page.locator('#stage')).toContainText('Party 2')

  page.once('dialog', (dialog) => dialog.accept())
  await button(page, 'Forget this study').click()
  await expect(page.locator('#saved')).toContainText('None yet')

  const refused = [
    ['{}', 'not the backup'],
    [JSON.stringify({ ...backup, state: backup.state.slice(0, -8) }), 'saved state'],
    [JSON.stringify({ ...backup, invitation: invitations[1] }), 'another invitation'],
  ]
  for (const [text, message] of refused) {
    await page.getByLabel('Backup file').setInputFiles(file('backup.json', text))
    await expect(page.locator('#page-error')).toContainText(message)
  }
  await paste(page, demo.url, invitations[1].slice(0, -5))
  await expect(page.locator('#page-error')).toContainText('not a whole invitation')
  await expect(page.locator('#saved')).toContainText('None yet')
})

test('creates a ready study from JSON, and charts its preview', async ({
  newBrowser,
  demo,
  files,
}) => {
  const server = await createServer({ cors: [new URL(files.url).origin] })
  servers.push(server)
  const page = await newBrowser()
  await page.goto(`${files.url}/study/?new`)
  await page.getByLabel('Parties, one name').fill('Ada\nBen')
  await page.getByLabel('Kind of study').selectOption('cis-adoption')
  await page.getByLabel('Edit the JSON').check()
  await expect(page.locator('#json')).toHaveValue(/"template": "cis-adoption"/)
  const definition = { parties: 2, template: 'cis-losses' } as const
  await page
    .getByLabel('Load a definition')
    .setInputFiles(file('s.json', JSON.stringify(definition)))
  await expect(page.locator('#summary')).toContainText('USD 5,000')

  await expect(page.getByRole('heading', { name: 'A new study needs a server' })).toBeVisible()
  await button(page, 'Create the invitations').click()
  await expect(page.locator('#create-error')).toContainText('Give the address of a study server')
  await page.getByLabel('Study server').fill(demo.url)
  await button(page, 'Create the invitations').click()
  await expect(page.locator('#create-error')).toContainText('cors option')
  await page.getByLabel('Study server').fill(await server.listen(0))
  const [link] = await createInvitations(page)
  expect(link).toContain(`${files.url}/study/#`)
  await expectSoundOnDarkPhone(page)

  await page.goto(link)
  const blank = await download(page, 'Download a blank sheet')
  await pickSheet(page, 'losses.csv', `${blank}10000,CIS 1.1,CIS 2.10,CIS 3.1\n4999,CIS 4.1`)
  await expect(page.getByRole('row', { name: 'CIS 2.10' })).toContainText('3,333.33')
  await expect(page.locator('#notes')).toContainText('5,000')
  await button(page, 'Show 151 more').click()
  await expect(page.locator('#own .bar')).toHaveCount(171)
})

test('an invitation opens the page that `cipherloom serve` carries', async ({ newBrowser }) => {
  const server = await serveUntilKilled(['--port', '0', '--temporary'], '.')
  try {
    const { invitations } = await createStudy(server.url, { parties: 2, columns: MONEY })
    const page = await newBrowser()
    await page.goto(invitations[0])
    await pickSheet(page, 'ours.xlsx', xlsxFile({ May: [['loss'], [12.5]] }))
    await expect(page.getByRole('navigation')).toHaveCount(0)
    await page.screenshot({ path: test.info().outputPath('packaged.png'), fullPage: true })
    await button(page, 'Take part, encrypt and submit').click()
    const other = await join(invitations[1], { store: { load() {}, save() {} } })
    await other.submit([{ loss: 1 }])
    expect((await other.waitForResults()).totals.loss).toBe('13.50')
    expect(await download(page, 'Download CSV')).toContain('13.50')
    const licences = await fetch(`${server.url}/licences.txt`)
    expect(await licences.text()).toMatch(/^fflate \d.*^papaparse \d/ms)
    expect(await (await fetch(server.url)).json()).toEqual({ services: [] })
  } finally {
    await server.kill()
  }
})
