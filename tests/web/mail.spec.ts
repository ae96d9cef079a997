import { readFileSync } from 'node:fs'
import { expect, type Page } from '@playwright/test'
import { chromiumPath, NO_CHROMIUM } from './chromium.js'
import { button } from './find.js'
import { onDemoServer as test } from './hosts.js'
import { expectSound, PHONE } from './looks.js'

test.skip(!chromiumPath, NO_CHROMIUM)

test.beforeEach(({ page }) => page.goto('mail/'))

const filter = JSON.parse(readFileSync('web/models/spam-filter.json', 'utf8'))
const MARKUP = '<img src="/tracker.png"><script>document.title = "ran"</script><b>free money</b>'
const EML = [
  'From: a@example.com',
  `Subject: ${MARKUP}`,
  'Content-Type: text/plain; charset=iso-8859-1',
  'Content-Transfer-Encoding: quoted-printable',
  '',
  'Caf=E9 prices',
].join('\r\n')

const newest = (page: Page) => page.getByRole('article').first()
const draft = (page: Page) => page.getByRole('textbox', { name: 'Mail' })
const choose = (page: Page, name: string, buffer: Buffer) =>
  page.locator('#file').setInputFiles({ name, mimeType: 'message/rfc822', buffer })

async function press(page: Page, name: string): Promise<void> {
  await button(page, name).press('Enter')
  await expect(button(page, name)).toBeEnabled()
}

/** From the saved weights alone, for plain English. */
function scoreOf(text: string): string {
  let score = filter.biases[0]
  for (const word of new Set(text.toLowerCase().match(/[a-z]+/g))) {
    score += filter.weights[0][filter.words.indexOf(word)] ?? 0
  }
  return score > 0 ? `+${score}` : `−${-score}`
}

test('scores the samples, shows the real traffic, and keeps mail until it is acknowledged', async ({
  page,
}) => {
  let posted: Buffer = Buffer.alloc(0)
  let scoredBytes = 0
  await page.context().route('**/mails', (route) => {
    posted = route.request().postDataBuffer() ?? posted
    return route.continue()
  })
  await page.context().route('**/mails/*', async (route) => {
    const response = await route.fetch()
    scoredBytes = (await response.body()).length
    await route.fulfill({ response })
  })
  const cells = (name: RegExp) => page.getByRole('row', { name }).last().getByRole('cell')

  for (const [sample, verdict] of [
    ['Work', 'Not spam'],
    ['Trip', 'Not spam'],
    ['Prize', 'Spam'],
  ]) {
    await press(page, sample)
    await press(page, 'Encrypt and send')
    const text = await draft(page).inputValue()
    expect(await newest(page).locator('.mail-text').textContent()).toBe(text)
    await expect(newest(page).getByRole('heading')).toHaveText(verdict)
    await expect(newest(page).getByRole('definition')).toHaveText([scoreOf(text), scoreOf(text)])

    expect(posted.includes(text.slice(0, 12))).toBe(false)
    const hex = await page.locator('#hex').innerText()
    expect(hex.replaceAll(' ', '')).toBe(posted.toString('hex', 0, 64))
    await expect(cells(/encrypted mail/).first()).toHaveText(posted.length.toLocaleString('en'))
    await expect(cells(/scored mail/).last()).toHaveText(scoredBytes.toLocaleString('en'))
  }
  await expectSound(page)

  await newest(page).getByRole('button', { name: 'Acknowledge' }).press('Enter')
  await expect(page.getByRole('heading', { name: 'Open the mail' })).toBeFocused()
  await page.reload()
  await expect(page.locator('#inbox-status')).toHaveText('2 new mails.')
  await expect(page.locator('.verdict')).toHaveText(['Not spam', 'Not spam'])

  const address = await page.locator('#address').innerText()
  await button(page, 'Forget these keys and their mail').click()
  await press(page, 'Check for mail')
  await expect(page.locator('#address')).toHaveText(/^[\w-]{43}$/)
  await expect(page.locator('#address')).not.toHaveText(address)
  await expect(page.getByRole('article')).toHaveCount(0)
})

test('shows errors, and loses no mail to them', async ({ page }) => {
  await choose(page, 'huge.eml', Buffer.alloc(16 * 2 ** 20 + 1))
  await expect(page.locator('#send-error')).toContainText('at most 16 MiB. Choose')

  const error = { code: 'SERVER_BUSY', message: '<b>Busy</b>' }
  await page
    .context()
    .route('**/mails/*', (route) => route.fulfill({ status: 503, json: { error } }))
  await press(page, 'Encrypt and send')
  await expect(page.getByRole('alert')).toHaveText(['', '<b>Busy</b>'])
  await expect(page.getByRole('row', { name: /error 503/ })).toHaveCount(6) // With five retries.

  await page.context().route('**/mails/*', (route) => route.fulfill({ body: 'not a mail' }))
  await press(page, 'Check for mail')
  await expect(newest(page).getByRole('heading')).toHaveText('No verdict')
  await expect(newest(page).getByRole('definition')).toHaveCount(0)

  await page.context().unrouteAll()
  await page.reload()
  await expect(newest(page).getByRole('heading')).toHaveText('Not spam')
})

test.describe('on a phone, in the dark', () => {
  test.use({ viewport: PHONE, isMobile: true, colorScheme: 'dark' })

  test('typed markup, and a file and its name, stay text', async ({ page }) => {
    const typed = `${MARKUP} 免费 ${'w'.repeat(300)}`
    await draft(page).fill(typed)
    await press(page, 'Encrypt and send')
    expect(await newest(page).locator('.mail-text').textContent()).toBe(typed)

    const file = Buffer.from(`${EML}\r\n${'long line\r\n'.repeat(3000)}`)
    await choose(page, '<b>offer<b>.eml', file)
    await expect(page.locator('#file-note')).toContainText('<b>offer<b>.eml')
    await press(page, 'Encrypt and send')
    await expect(newest(page)).toContainText(MARKUP)
    await expect(newest(page)).toContainText(/They are equal.*Café prices.*not shown/s)
    await expect(page.locator('main :is(img, script, b)')).toHaveCount(0)

    const download = page.waitForEvent('download')
    await newest(page).getByRole('button', { name: 'Save' }).click()
    expect(readFileSync(await (await download).path()).equals(file)).toBe(true)
    await expectSound(page)
  })
})
