import { rmSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { expect, it, onTestFinished } from 'vitest'
import { outputOf } from '../../support/processes.js'
import { createProject, QUIET_INSTALL } from '../install.js'
import { ENTRIES, layOut, resultsWith } from './application.js'

const RUN = `
import { runBothEnds } from './both-ends.js'
import * as library from './library.js'

console.log(JSON.stringify(await runBothEnds(library)))
`

it('builds the last commit when installed from a git URL, and runs every job', async () => {
  const project = layOut(createProject(), ENTRIES)
  onTestFinished(() => rmSync(project, { recursive: true }))
  await outputOf('npm', [...QUIET_INSTALL, `git+${pathToFileURL(process.cwd())}`], project)
  const printed = await outputOf(process.execPath, ['--input-type=module', '-e', RUN], project)
  expect(JSON.parse(printed)).toMatchObject(await resultsWith([]))
})
