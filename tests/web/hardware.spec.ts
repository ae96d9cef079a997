import { expect } from '@playwright/test'
import { analyzeError } from 'cipherloom/analysis'
import { formatRate } from '../../web/shared/format.js'
import { flatLibrary } from '../hardware/support.js'
import { chromiumPath, NO_CHROMIUM } from './chromium.js'
import { alerts, button, cells, download } from './find.js'
import { chooseDesign, edit, expectDone, perform, verilog } from './hardware.js'
import { onFileServer as test } from './hosts.js'
import { expectSound, PHONE } from './looks.js'

test.skip(!chromiumPath, NO_CHROMIUM)

let complaints: string[]

test.beforeEach(({ page }) => {
  complaints = []
  page.on('pageerror', (error) => complaints.push(error.message))
  // Breaches of the page's content security policy arrive here.
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()))
})
test.afterEach(() => expect(complaints).toEqual([]))

test('an edit changes the exchanged key and the area', async ({ page }) => {
  await page.goto('hardware/')
  const [cycles, key] = [0, 1].map((at) => page.locator('.outcome dd').nth(at))
  await perform(page, 'Run')
  await expect(page.getByText('The circuit matches the software.')).toBeVisible()
  await expect(cycles).toHaveText('614,384')
  await expect(key).toHaveText(/^[0-9a-f]{64}$/)
  await perform(page, 'Synthesize')
  const firstKey = await key.innerText()
  const firstArea = await cells(page, 'Area (NAND2)').innerText()

  await edit(page, 'filianore_multiplier.sv', 'upper + lower', 'upper | lower')
  await expect(page.getByText('The design has changed since this run.')).toBeVisible()
  await expect(page.getByText('The design has changed since these figures.')).toBeVisible()
  await perform(page, 'Run')
  await expect(page.getByText('The circuit differs from the software.')).toBeVisible()
  await expect(key).not.toHaveText(firstKey)
  await page.getByText('Use your own cell library').click()
  await page.getByLabel('Liberty file').setInputFiles({
    name: 'cells.lib',
    mimeType: 'text/plain',
    buffer: Buffer.from(flatLibrary()),
  })
  await perform(page, 'Synthesize')
  await expect(cells(page, 'Area (NAND2)')).toHaveText([/^\d/, firstArea, /^−\d/])
  await expect(cells(page, 'Library area').first()).toHaveText(/^[1-9]/)
  await expectSound(page)
})

test('a syntax error points at its line, and edits last until they are reset', async ({ page }) => {
  await page.goto('hardware/')
  const broken = 'upper + ; // <img src=x>'
  await edit(page, 'filianore_multiplier.sv', 'upper + lower;', broken)
  const text = await verilog(page).inputValue()
  const line = text.slice(0, text.indexOf(broken)).split('\n').length
  await page.getByLabel('WIDTH').fill('16')
  await chooseDesign(page, 'full-12')
  await chooseDesign(page, 'filianore-i')
  await page.reload()
  await expect(page.getByLabel('WIDTH')).toHaveValue('16')

  await button(page, 'Synthesize').click()
  await expect(alerts(page)).toContainText(`filianore_multiplier.sv:${line}: syntax error`)
  await expect(page.getByRole('tab', { selected: true })).toHaveText('filianore_multiplier.sv')
  await expect(page.locator('.faulty')).toContainText(broken)
  await expect(page.locator('.faulty')).toBeInViewport()
  await expect(verilog(page)).toBeFocused()
  const caret = await verilog(page).evaluate((box: HTMLTextAreaElement) => box.selectionStart)
  expect(caret).toBe(text.indexOf('assign product_o'))
  await expectSound(page)

  page.once('dialog', (dialog) => dialog.accept())
  await button(page, 'Reset this design').click()
  await expect(alerts(page)).toHaveCount(0)
  await page.reload()
  await expect(page.getByLabel('WIDTH')).toHaveValue('15')
  await page.getByRole('tab').first().press('ArrowRight')
  await expect(verilog(page)).toHaveValue(/upper \+ lower;/)
})

test('large designs are precomputed until edited, and synthesis can be cancelled', async ({
  page,
}) => {
  await page.goto('hardware/#karatsuba-256')
  const label = page.getByText('Precomputed', { exact: true })
  await expect(label).toBeVisible()
  await expect(cells(page, 'Area (NAND2)')).toHaveText(/^[\d,]{7,}$/)
  await edit(page, 'karatsuba_montgomery.sv', 'endmodule', 'endmodule // Mine.')
  await expect(label).toBeHidden()
  await expect(cells(page, 'Area (NAND2)')).toHaveCount(0)
  await expect(page.getByText('can take minutes')).toBeVisible()

  await button(page, 'Synthesize').click()
  await expect(page.locator('#synthesize-step')).toHaveText(/^(?!Loading Yosys)./)
  const [worker] = page.workers()
  await Promise.all([worker.waitForEvent('close'), button(page, 'Cancel').press('Enter')])
  await expect(page.locator('#synthesize-status')).toHaveText('Cancelled.')
  await expect(button(page, 'Synthesize')).toBeFocused()
  await chooseDesign(page, 'small-secret-12')
  await perform(page, 'Synthesize')
  await expect(label).toBeHidden()
})

test('waveforms can be inspected, on a phone in the dark', async ({ page }) => {
  await page.setViewportSize(PHONE)
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.goto('hardware/#filianore-ii')
  await perform(page, 'Run')
  await page.getByLabel('Add a signal').fill('multiplier upper')
  await button(page, 'multiplier.upper').click()
  await expectDone(page, 'Run')
  await expect(cells(page, 'multiplier.upper').first()).toBeVisible()

  const cursor = page.getByRole('slider', { name: 'Cursor' })
  const shown = (name: string) => cells(page, name).first().innerText()
  await page.getByLabel('Cursor at cycle').fill('1000')
  await cursor.press('ArrowRight')
  await expect(cursor).toHaveAttribute('aria-valuenow', '1001')
  const hexadecimal = await shown('a_i')
  await page.getByRole('combobox', { name: 'Values' }).selectOption('Decimal')
  expect(await shown('a_i')).toBe(String(Number.parseInt(hexadecimal, 16)))
  await expectSound(page)
  await button(page, 'Show all').click()
  await expect(page.locator('#span')).toContainText('Cycles 0 to 2,047.')
  await cursor.click({ position: { x: 0, y: 10 } })
  await expect(cursor).toHaveAttribute('aria-valuenow', /^\d$/)

  expect(await download(page, 'Download VCD')).toMatch(/\$var wire 11 \S+ upper \$end/)

  // A chosen signal that an edit has renamed is dropped.
  await button(page, 'Remove first_i').click()
  await page.getByRole('tab', { name: 'filianore_multiplier.sv' }).click()
  await verilog(page).fill((await verilog(page).inputValue()).replaceAll('upper', 'high'))
  await perform(page, 'Run')
  await expect(page.locator('#traces th')).toHaveText(['clk_i', 'a_i', 'secret_i', 'sum_o'])
})

test('one slider moves the error, the ciphertext and the circuit', async ({ page }) => {
  await page.goto('hardware/#dropped-bits')
  const read = async (verdict: RegExp) => {
    await expect(page.locator('#verdict')).toHaveText(verdict)
    await expect(page.locator('#layers')).not.toContainText('…')
    const [rate, ...costs] = await page.locator('#layers strong').allTextContents()
    const [bytes, gates, energy] = costs.map(Number)
    const curve = await page.locator('#errors-chart .series-line path').last().getAttribute('d')
    return { rate, bytes, gates, energy, curve }
  }
  const drum = await read(/^DRUM/)
  await page.getByLabel('Method').selectOption('Rounding')
  const three = await read(/^Rounding/)
  expect(three.gates).not.toBe(drum.gates)

  await page.getByRole('slider', { name: 'Dropped bits' }).press('ArrowRight')
  await expect(page.locator('#dropped-count')).toHaveText('4')
  const four = await read(/^Rounding/)
  const analysis = analyzeError('LP', { method: 'round', droppedBits: 4 })
  expect(four.rate).toBe(formatRate(analysis.failureRate))
  expect(four.bytes).toBe(analysis.ciphertextBytes.approximate)
  expect(four.gates).toBeLessThan(three.gates)
  expect(four.energy).toBeLessThan(three.energy)
  expect(four.curve).not.toBe(three.curve)
  await expectSound(page)
})

test('no page downloads Yosys before it is needed', async ({ page, context }) => {
  const downloads: string[] = []
  context.on('request', (request) => /yosys/i.test(request.url()) && downloads.push(request.url()))
  // The inference page looks for its service, and a 404 would count as a complaint.
  await page.route('**/lola', (route) => route.fulfill({ json: {} }))
  for (const folder of ['./', 'inference/', 'playground/', 'lab/', 'hardware/#full-12'])
    await page.goto(`${folder}`, { waitUntil: 'networkidle' })
  await expect(page.locator('nav [aria-current]')).toHaveText('Hardware')
  expect(downloads).toEqual([])
  await perform(page, 'Run')
  expect(downloads).not.toEqual([])
})
