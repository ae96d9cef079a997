import { cpSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { inject } from 'vitest'
import { freePort } from '../../../scripts/engines.mjs'
import { runToEnd, startNode } from '../../support/processes.js'
import type { Site } from '../bundlers.js'
import { createProject } from '../install.js'

const project = inject('project')
process.env.NEXT_TELEMETRY_DISABLED = '1'

/** Adds the pages and routes of ./next to an application. */
export function addNext(folder: string): string {
  cpSync('tests/package/matrix/next', folder, { recursive: true })
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }')
  return folder
}

/** Builds the application, and runs it away from the project, so it has only what was traced. */
export async function deploy(folder: string, settings = {}): Promise<Site & { log: string }> {
  const config = JSON.stringify({ output: 'standalone', ...settings })
  writeFileSync(join(folder, 'next.config.js'), `export default ${config}\n`)
  const next = join(project, 'node_modules/next/dist/bin/next')
  const { status, stdout, stderr } = await runToEnd(process.execPath, [next, 'build'], folder)
  if (status !== 0) throw new Error(stdout + stderr)

  const away = createProject()
  const cwd = join(away, 'standalone', relative(project, folder))
  renameSync(join(folder, '.next/standalone'), join(away, 'standalone'))
  renameSync(join(folder, '.next/static'), join(cwd, '.next/static'))
  const env = { ...process.env, HOSTNAME: '127.0.0.1', PORT: String(await freePort()) }
  const server = await startNode(['server.js'], /Ready/, { cwd, env })
  const close = () => server.stop().then(() => rmSync(away, { recursive: true }))
  return { url: `http://127.0.0.1:${env.PORT}`, close, log: stdout + stderr }
}
