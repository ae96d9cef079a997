import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { afterAll, expect, it } from 'vitest'
import { runToEnd } from '../support/processes.js'

const MAIN = resolve('dist/cli/main.js')
const folder = mkdtempSync(join(tmpdir(), 'cipherloom-filter-'))
afterAll(() => rmSync(folder, { recursive: true }))

const mail = (text: string) => `From: a@example.org\nSubject: ${text}\n\n${text}\n`
const mbox = (text: string) =>
  [...'abcdefghijklmnopqrstuvwxyz']
    .map((letter) => `From a Mon Jan  1 00:00:00 2024\n${mail(`${text} x${letter}`)}\n`)
    .join('')
const files = {
  'ham.mbox': mbox('meeting agenda'),
  'junk/old/Junk': mbox('cheap pills'),
  'junk/note.txt': 'cheap watches',
  'junk/photo.png': '\0',
  'junk/.hidden': 'not mail',
  'Maildir/cur/1': mail('meeting'),
  'Maildir/new/2': mail('agenda'),
  'Maildir/tmp/3': mail('unfinished'),
  'Maildir/.Junk/cur/4': mail('pills'),
  'urgent.eml': mail('fire'),
}
for (const [name, content] of Object.entries(files)) {
  mkdirSync(dirname(join(folder, name)), { recursive: true })
  writeFileSync(join(folder, name), content)
}
symlinkSync('..', join(folder, 'junk/old/loop'))

const build = (command: string) =>
  runToEnd(process.execPath, [MAIN, 'build', 'filter', ...command.split(' ')], folder)

it('trains on an mbox, a Maildir and a folder', async () => {
  const { stdout, stderr } = await build(
    '--ham ham.mbox --ham Maildir --spam junk --words 4 --json',
  )
  expect(JSON.parse(stdout)).toMatchObject({
    file: 'inbox.loom',
    words: 4,
    labels: [
      { label: 'ham', mails: 28, recall: 1 },
      { label: 'spam', mails: 27, recall: 1 },
    ],
    skipped: [{ place: join('junk', 'photo.png') }],
    plan: { method: 'lattice' },
  })
  expect(stderr).toMatch(/Skipped junk.photo\.png/)
  expect(existsSync(join(folder, 'inbox.loom'))).toBe(true)
})

it('prints a recall for each label', async () => {
  const { stdout } = await build('--ham ham.mbox --spam junk --label urgent=urgent.eml -o 3.loom')
  expect(stdout).toMatch(/ham recall .*\n {2}urgent recall +too few.* 1 mail\n {2}spam recall/)
})

it.each([
  ['--ham ham.mbox', /two labels/],
  ['--ham ham.mbox --label junk', /a name and a path/],
  ['--ham ham.mbox --spam lost', /Cannot read lost/],
  ['--ham junk/old/Junk --spam junk', /both ham and spam/],
  ['--ham ham.mbox --spam junk/photo.png', /No spam mail could be read/],
  ['--ham ham.mbox --spam junk -o ham.mbox', /replace an input/],
])('refuses %s', async (command, message) => {
  const { status, stdout, stderr } = await build(command)
  expect([status, stdout]).toEqual([1, ''])
  expect(stderr).toMatch(message)
})
