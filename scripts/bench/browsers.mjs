// Headless browsers with their background traffic off, and the pages that they load.
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { extname, join } from 'node:path'
import { findProgram } from '../lib/commands.mjs'
import { listFiles, root } from '../lib/files.mjs'
import { Missing } from './report.mjs'

const BROWSERS = {
  chromium: {
    variable: 'CIPHERLOOM_CHROMIUM',
    programs: ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'],
  },
  firefox: { variable: 'CIPHERLOOM_FIREFOX', programs: ['firefox', 'firefox-esr'] },
}

/** With no name resolved, whatever the other switches miss has nowhere to go. */
export const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-quic',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-gpu',
]

/** Puppeteer's profile already turns off updates, telemetry and safe browsing. */
const FIREFOX_PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'browser.region.network.url': '',
  'dom.push.connection.enabled': false,
  // Its timer otherwise ticks once a millisecond.
  'privacy.reduceTimerPrecision': false,
}

/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' }

/** @typedef {keyof typeof BROWSERS} BrowserName */

/** @param {BrowserName} name */
export const browserPath = (name) =>
  process.env[BROWSERS[name].variable] || findProgram(...BROWSERS[name].programs)

/** @param {BrowserName} name */
export function findBrowser(name) {
  const path = browserPath(name)
  if (!path) throw new Missing(`Put ${name} on PATH, or its path in ${BROWSERS[name].variable}`)
  return path
}

/** @param {BrowserName} name */
export async function launchBrowser(name) {
  const executablePath = findBrowser(name)
  const { launch } = await import('puppeteer-core')
  if (name === 'firefox') {
    return launch({ browser: 'firefox', executablePath, extraPrefsFirefox: FIREFOX_PREFERENCES })
  }
  // Chromium has no sandbox for root.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  return launch({ executablePath, args: [...CHROMIUM_FLAGS, ...sandbox] })
}

/**
 * Builds a folder's index.html with Vite's defaults, and serves it on loopback.
 * @param {string} source
 * @param {string} output
 */
export async function servePage(source, output) {
  const { build } = await import('vite')
  const outDir = join(root, output)
  await build({ root: join(root, source), logLevel: 'error', build: { outDir, emptyOutDir: true } })
  const files = listFiles('.', outDir)
  /** @type {Map<string, Buffer>} */
  const fetched = new Map()
  const server = createServer(async (request, response) => {
    const file = request.url?.slice(1) || 'index.html'
    if (!files.includes(file)) return void response.writeHead(404).end()
    const content = await readFile(join(outDir, file))
    fetched.set(file, content)
    response.writeHead(200, { 'content-type': TYPES[extname(file)] ?? 'text/plain' }).end(content)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  return { url: `http://127.0.0.1:${port}`, fetched, close: () => void server.close() }
}
