import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import * as spam from 'cipherloom/spam'
import { expect, it } from 'vitest'
import { SMALL } from '../protocols/spam/support.js'
import { outputOf, runToEnd, serveUntilKilled } from '../support/processes.js'

it('a mail that was acknowledged survives a kill, and is deleted only once it is saved', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'cipherloom-mail-'))
  const filter = spam.train(SMALL)
  const eml = 'From: a@example.com\r\nSubject: win\r\n\r\ncheap pills \x1b[2J\r\n'
  writeFileSync(join(folder, 'inbox.loom'), (await spam.compile(filter)).toBytes())
  writeFileSync(join(folder, 'offer.eml'), eml)
  const serve = () => serveUntilKilled(['inbox.loom', '--port', '0', '--data', 'state'], folder)
  let server = await serve()
  const command = (name: string, ...args: string[]) => [
    resolve('dist/cli/main.js'),
    'mail',
    name,
    `${server.url}/inbox`,
    ...args,
  ]
  const run = (name: string, ...args: string[]) =>
    outputOf(process.execPath, command(name, ...args), folder)
  try {
    const keys = ['--keys', 'my.keys']
    expect((await runToEnd(process.execPath, command('receive', ...keys), folder)).stderr).toMatch(
      /^error: There are no keys/,
    )
    const address = (await run('address', ...keys)).trim()
    expect(statSync(join(folder, 'my.keys')).mode & 0o777).toBe(0o600)
    await run('send', address, 'offer.eml')
    await server.kill()
    server = await serve()

    expect(JSON.parse(await run('address', ...keys, '--json'))).toEqual({ address })
    const printed = await run('receive', ...keys)
    expect(printed).toContain(`spam, score ${filter.score('win cheap pills')}\n  win`)
    expect(printed).not.toContain('\x1b')
    expect(JSON.parse(await run('receive', ...keys, '-o', 'saved', '--json'))).toMatchObject([
      { spam: true },
    ])
    const [name] = readdirSync(join(folder, 'saved/spam'))
    expect(readFileSync(join(folder, 'saved/spam', name), 'utf8')).toBe(eml)
    expect(await run('receive', ...keys)).toBe('0 mails\n')
  } finally {
    await server.kill()
    rmSync(folder, { recursive: true })
  }
})
