import { expect, type Page } from '@playwright/test'
import { alerts } from './find.js'

export const box = (page: Page, name: string) => page.getByRole('spinbutton', { name })
export const bars = (page: Page) => page.locator('#chart .series-bars rect')

export async function type(page: Page, name: string, value: string): Promise<void> {
  await box(page, name).fill(value)
  await box(page, name).press('Enter')
}

export async function expectDone(page: Page): Promise<void> {
  await expect(page.getByRole('status')).toHaveText(/Done|Stopped/)
  expect(await alerts(page).allTextContents()).toEqual([])
}
