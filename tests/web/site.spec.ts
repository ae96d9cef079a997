// The site as a whole. The specs of the playground, the lab and the hardware page also run on the file server.
import { writeFile } from 'node:fs/promises'
import { stripVTControlCharacters } from 'node:util'
import { expect } from '@playwright/test'
import { outputOf } from '../support/processes.js'
import { chromiumPath, NO_CHROMIUM } from './chromium.js'
import { alerts } from './find.js'
import { onFileServer as test } from './hosts.js'
import { expectSound, expectSoundInBothThemes, PHONE } from './looks.js'

test.skip(!chromiumPath, NO_CHROMIUM)

/** Each page's link in the navigation, its title and its folder. */
const NEED_SERVICES = [
  ['Inference', 'Encrypted inference', 'inference'],
  ['Mail', 'Encrypted mail', 'mail'],
  ['Lookup', 'Private lookup and search', 'lookup'],
]
const OTHERS = [
  ['Studies', 'Joint studies', 'study'],
  ['Playground', 'Playground', 'playground'],
  ['Error lab', 'Error lab', 'lab'],
  ['Hardware', 'Hardware', 'hardware'],
]

test('the landing page and the navigation lead to each page, within the prefix', async ({
  page,
  context,
  files,
}) => {
  const faults: string[] = []
  context.on('response', (response) => {
    const isProbe = response.request().method() === 'HEAD'
    if (!response.url().startsWith(`${files.url}/`) || (response.status() >= 400 && !isProbe))
      faults.push(response.url())
  })
  page.on('pageerror', ({ message }) => faults.push(message))
  page.on('console', (line) => /Content Security/.test(line.text()) && faults.push(line.text()))
  await page.goto('./')
  const pages = [...NEED_SERVICES, ...OTHERS]
  const cards = page.getByRole('region', { name: 'Demos' }).getByRole('link')
  await expect(cards).toHaveText(pages.map(([, title]) => title))
  const targets = await cards.evaluateAll((all: HTMLAnchorElement[]) => all.map(({ href }) => href))
  expect(targets).toEqual(pages.map(([, , folder]) => `${files.url}/${folder}/`))

  const navigation = page.getByRole('navigation', { name: 'Pages' })
  for (const [at, [name, title]] of pages.entries()) {
    await navigation.getByRole('link', { name }).click()
    await expect(page).toHaveURL((url) => url.href.startsWith(targets[at]))
    await expect(page).toHaveTitle(`${title} · Cipherloom`)
    await expect(navigation.locator('[aria-current]')).toHaveText(name)
    await expect(page.getByRole('contentinfo')).toContainText('unaudited')
  }
  await page.getByRole('banner').getByRole('link', { name: 'Cipherloom' }).click()
  await expect(page).toHaveURL(`${files.url}/`)
  expect(faults).toEqual([])
})

test('the landing page is accessible, and its example runs', async ({ page }) => {
  await page.goto('./')
  await expectSoundInBothThemes(page)
  await page.setViewportSize(PHONE)
  await expectSoundInBothThemes(page)

  const [server, client] = await page.locator('#example pre').allTextContents()
  const script = [
    server.replace('await server.listen(8080)', 'const url = await server.listen(0)'),
    client.replace("'http://localhost:8080", "url + '"),
    'await server.close()',
  ].join('\n')
  const file = test.info().outputPath('example.mjs')
  await writeFile(file, script)
  const promised = client.slice(client.lastIndexOf('// ') + 3)
  const printed = await outputOf(process.execPath, [file], '.')
  expect(stripVTControlCharacters(printed)).toBe(`${promised}\n`)
  await expect(page.locator('.journey .value').last()).toHaveText(promised)
})

test('without their services, pages say what to run and offer nothing that fails', async ({
  page,
}) => {
  for (const [, , folder] of NEED_SERVICES) {
    await page.goto(`${folder}/`)
    await expect(alerts(page)).toContainText([/This page needs a server.*npm start/s])
    await expect(page.getByRole('button')).toHaveCount(0)
  }
  await expectSound(page)

  await page.goto('study/')
  await expect(alerts(page)).toContainText([/A new study needs a server.*cipherloom serve/s])
  await expect(page.getByLabel('Your invitation')).toBeVisible()
})

test('a host that answers every path with a page is no server, but a busy server is', async ({
  page,
}) => {
  await page.route('**/inbox', (route) => route.fulfill({ contentType: 'text/html', body: '' }))
  await page.goto('mail/')
  await expect(alerts(page)).toContainText('This page needs a server')

  await page.route('**/inbox', (route) => route.fulfill({ status: 503, json: {} }))
  await page.goto('mail/', { waitUntil: 'networkidle' })
  await expect(alerts(page)).toHaveCount(0)
  await expect(page.getByRole('button', { name: 'Encrypt and send' })).toBeVisible()
})
