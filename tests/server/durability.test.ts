import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as lookup from 'cipherloom/lookup'
import * as program from 'cipherloom/program'
import * as search from 'cipherloom/search'
import { describe, expect, it, onTestFinished } from 'vitest'
import { resealed } from '../support/tamper.js'
import { compileTimes, recorder, serve, services, temporaryFolder } from './services.js'

describe('a client', () => {
  it('sends the same requests whether or not a reply failed, also when it closes and is restored', async () => {
    const [first, second] = [await serve(), await serve()]
    const visit = async (isForged: boolean) => {
      const [lines, codes] = [[], []]
      const forging = async (url, init) => {
        lines.push(
          `${init.method} ${url
            .split('/')
            .slice(3)
            .join('/')
            .replace(/[\w-]{32}/, 'ID')}`,
        )
        const response = await fetch(url, init)
        if (!isForged || !response.ok || !url.endsWith('/requests')) return response
        return new Response(
          resealed(new Uint8Array(await response.arrayBuffer()), (copy) =>
            copy.fill(0x55, 100, 1000),
          ),
        )
      }
      const note = ({ code }) => codes.push(code)
      const client = await lookup.connect(`${first.url}/people`, { fetch: forging })
      await client.run('a').then(() => client.toBytes(), note)
      await client.close()
      const other = await lookup.connect(`${first.url}/people`, { fetch: forging })
      await other.run('a').catch(note)
      const restored = await lookup.connect(`${second.url}/people`, {
        keys: other.toBytes(),
        fetch: forging,
      })
      await restored.run('a').catch(note)
      return { lines, codes }
    }
    const { lines, codes } = await visit(false)
    expect(codes).toEqual([])
    expect(await visit(true)).toEqual({
      lines,
      codes: ['DECRYPTION_FAILED', 'DECRYPTION_FAILED', 'KEY_RETIRED'],
    })
  })

  it('keeps its session over a restart, and waits while the server is away', async () => {
    const data = temporaryFolder()
    const { server, url, port } = await serve({ data })
    const { fetch, uploads } = recorder()
    const client = await program.connect(`${url}/triple`, { fetch, retries: 20 })
    await server.close()
    const running = client.run({ x: 5 })
    await serve({ data }, port)
    expect([(await running).output, uploads()]).toEqual([15, 1])
  })

  it.each([
    ['triple', program, { x: 5 }, 15],
    ['people', lookup, 'a', [{ id: 'a', name: 'Ada' }]],
  ])(
    'of %s restores its keys, and uploads them only to a server without them',
    async (name, module, input, output) => {
      const [first, second] = [await serve(), await serve()]
      const original = await module.connect(`${first.url}/${name}`)
      const keys = original.toBytes()
      await original.close()
      expect(() => original.toBytes()).toThrow('closed')
      for (const [{ url }, expected] of [
        [first, 0],
        [second, 1],
      ]) {
        const { fetch, uploads } = recorder()
        const client = await module.connect(`${url}/${name}`, { keys, fetch })
        expect([(await client.run(input)).output, uploads()]).toEqual([output, expected])
      }
      const damaged = keys.map((byte, at) => (at === 90 ? byte ^ 1 : byte))
      await expect(module.connect(`${first.url}/${name}`, { keys: damaged })).rejects.toMatchObject(
        { code: 'DAMAGED_DATA' },
      )
    },
  )

  it('is told when its service was replaced, and its saved keys give way to new ones', async () => {
    const data = temporaryFolder()
    const { server, url, port } = await serve({ data })
    const client = await program.connect(`${url}/triple`)
    await server.close()
    await serve({ data, services: { triple: await compileTimes(4) } }, port)
    await expect(client.run({ x: 5 })).rejects.toMatchObject({ code: 'SERVICE_CHANGED' })
    const next = await program.connect(`${url}/triple`, { keys: client.toBytes() })
    expect(next.setupCost.keyBytes).toBeGreaterThan(0)
    expect((await next.run({ x: 5 })).output).toBe(20)
  })
})

it('refuses writes that the disk has no room for, and keeps all that it acknowledged', async () => {
  const cwd = temporaryFolder()
  writeFileSync(join(cwd, 'notes.loom'), services.notes.toBytes())
  const command = [
    process.execPath,
    resolve('dist/cli/main.js'),
    ...'serve notes.loom --port 0 --json'.split(' '),
  ]
  // No file may pass 4 MiB.
  const child = spawn('bash', ['-c', 'ulimit -f 4096; exec "$@"', 'bash', ...command], { cwd })
  onTestFinished(() => void child.kill('SIGKILL'))
  let log = ''
  child.stderr.on('data', (chunk) => {
    log += chunk
  })
  const { url } = JSON.parse(String((await once(child.stdout, 'data'))[0]))
  const collection = await search.createCollection(`${url}/notes`)
  const stored = []
  const fill = async () => {
    while (stored.length < 999) {
      const text = `note${stored.length}`
      stored.push({ id: await collection.add(text), text })
    }
  }
  await expect(fill()).rejects.toMatchObject({ code: 'STORAGE_FULL' })
  expect(stored.length).toBeGreaterThan(2)
  expect(await collection.read()).toEqual(stored)
  expect(
    log
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).event),
  ).toContain('fault')
  child.kill('SIGKILL')
  await once(child, 'exit')

  expect(readFileSync(join(cwd, 'cipherloom-data/.gitignore'), 'utf8')).toBe('*\n')
  const roomy = await serve({ data: join(cwd, 'cipherloom-data') })
  const again = await search.loadCollection(`${roomy.url}/notes`, collection.toBytes())
  stored.push({ id: await again.add('more'), text: 'more' })
  expect(await again.read()).toEqual(stored)
  expect((await again.search('note1')).ids).toEqual([stored[1].id])
})
