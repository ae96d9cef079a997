import { join } from 'node:path'
import { beforeAll, describe, expect, inject, it, vi } from 'vitest'
import { BROWSER_ENTRIES, ENTRIES, layOut, resultsWith, useServices } from './application.js'
import { BROWSERS, useBrowsers } from './browsers.js'
import { addNext, deploy } from './next.js'

const read = useBrowsers()
const query = `?${new URLSearchParams({ services: await useServices() })}`
const results = await resultsWith(BROWSER_ENTRIES)
const get = async (url: string) => (await fetch(url)).json()

vi.stubEnv('NODE_ENV', 'production')

const SETTINGS = { unconfigured: {}, external: { serverExternalPackages: ['cipherloom'] } }

describe.each(Object.entries(SETTINGS))('a standalone Next.js build, %s', (name, settings) => {
  let site: Awaited<ReturnType<typeof deploy>>
  beforeAll(async () => {
    site = await deploy(addNext(layOut(join(inject('project'), name), BROWSER_ENTRIES)), settings)
    return () => site.close()
  })

  it('has no warning', () => {
    expect(site.log).not.toMatch(/warning/i)
  })

  it.each(BROWSERS)('runs every job in a client component in %s', async (browser) => {
    expect(await read(browser, site.url + query)).toEqual({ ...results, threads: true })
  })

  it('runs every job in a route handler', async () => {
    expect(await get(`${site.url}/client${query}`)).toEqual(results)
  })

  it('runs the server in a route handler', async () => {
    expect(await get(`${site.url}/server`)).toEqual(await resultsWith(ENTRIES))
  })
})
