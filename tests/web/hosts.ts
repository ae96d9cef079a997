// The two ways to host the site. Each starts when a test first needs it, and serves all later ones.
import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { test } from '@playwright/test'
import express from 'express'
import { outputOf, startNode } from '../support/processes.js'

interface Host {
  /** Of the site's root, without a final slash. */
  readonly url: string
}

const FOLDER = 'build/web'
const PREFIX = '/some/path'
/** The first start compiles the services and builds the pages. */
const ONCE = { scope: 'worker', timeout: 600_000 } as const

export const withHosts = test.extend<object, { demo: Host; files: Host & { folder: string } }>({
  /** What `npm start` runs. */
  demo: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
    async ({}, use) => {
      const env = { ...process.env, PORT: '0' }
      const server = await startNode(['scripts/start.mjs'], /running at/, { env })
      await use({ url: server.line.slice(server.line.indexOf('http')) })
      await server.stop()
    },
    ONCE,
  ],
  /** What `npm run build:web` makes, under a path on a server that knows nothing of Cipherloom. */
  files: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
    async ({}, use) => {
      await outputOf(process.execPath, ['scripts/build-web.mjs'], '.')
      const server = express().use(PREFIX, express.static(FOLDER)).listen(0, '127.0.0.1')
      await once(server, 'listening')
      await use({
        url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${PREFIX}`,
        folder: FOLDER,
      })
      server.close()
      server.closeAllConnections()
    },
    ONCE,
  ],
})

/** In these, relative addresses start at the site's root. */
export const onDemoServer = withHosts.extend({ baseURL: ({ demo }, use) => use(`${demo.url}/`) })
export const onFileServer = withHosts.extend({ baseURL: ({ files }, use) => use(`${files.url}/`) })
