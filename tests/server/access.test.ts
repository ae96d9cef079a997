import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as inference from 'cipherloom/inference'
import * as lookup from 'cipherloom/lookup'
import * as program from 'cipherloom/program'
import * as search from 'cipherloom/search'
import * as spam from 'cipherloom/spam'
import * as statistics from 'cipherloom/statistics'
import { describe, expect, it, onTestFinished } from 'vitest'
import { Clients, clientOf } from '../../ts/server/clients.js'
import { readLimits } from '../../ts/server/limits.js'
import { runToEnd, startNode } from '../support/processes.js'
import { beginUpload, refusalOf } from './http.js'
import { recorder, serve, services, temporaryFolder } from './services.js'

const [ALICE, BOB, OTHER] = ['alice', 'bob', 'other+/='].map((name) => name.padEnd(20, '0'))
const STUDY = { parties: 2, columns: { loss: { min: 0, max: 9 } } }
const bearing = (token: string) => ({ headers: { authorization: `Bearer ${token}` } })

describe('tokens', () => {
  it('admit each kind of client to its own service alone', async () => {
    const { url } = await serve({ tokens: { '*': OTHER, triple: [ALICE, BOB] } })
    const calls = {
      people: async (options) => (await lookup.connect(`${url}/people`, options)).run('a'),
      relu: async (options) => (await inference.connect(`${url}/relu`, options)).run([1, 0, 0, 0]),
      notes: async (options) => (await search.createCollection(`${url}/notes`, options)).add('a'),
      inbox: async (options) =>
        spam.send(
          `${url}/inbox`,
          (await spam.createRecipient(`${url}/inbox`, options)).address,
          'a',
          options,
        ),
      studies: (options) => statistics.createStudy(url, STUDY, options),
    }
    for (const call of Object.values(calls)) {
      for (const token of [undefined, ALICE])
        await expect(call({ token })).rejects.toMatchObject({ code: 'UNAUTHORIZED' })
      await call({ token: OTHER })
    }
    await expect(program.connect(`${url}/triple`, { token: OTHER })).rejects.toThrow('token')
    // The manifest comes with a token here, and the link without one.
    const fetchWithToken = (target, init) => fetch(target, { ...init, ...bearing(OTHER) })
    await expect(calls.relu({ fetch: fetchWithToken })).rejects.toMatchObject({
      code: 'UNAUTHORIZED',
    })
    for (const path of ['triple', 'triple/', '%74riple/manifest', 'metrics']) {
      const response = await fetch(`${url}/${path}`)
      expect([response.status, response.headers.get('www-authenticate')], path).toEqual([
        401,
        'Bearer',
      ])
    }
  })

  it('of the services guard studies that have none of their own', async () => {
    const { url } = await serve({ tokens: { triple: ALICE } })
    await expect(statistics.createStudy(url, STUDY)).rejects.toMatchObject({ code: 'UNAUTHORIZED' })
    expect((await statistics.createStudy(url, STUDY, { token: ALICE })).invitations).toHaveLength(2)
  })

  it("keep a session from another token's holder who has its id", async () => {
    const { url } = await serve({ tokens: { triple: [ALICE, BOB] } })
    const { seen, fetch: recording, uploads } = recorder()
    const client = await program.connect(`${url}/triple`, { token: ALICE, fetch: recording })
    await client.run({ x: 1 })
    const { url: target, init } = seen[2]
    const headers = { ...init.headers, ...bearing(BOB).headers }
    expect(await refusalOf(fetch(target, { ...init, headers }))).toMatchObject({ status: 410 })
    await fetch(target.replace('/requests', ''), { method: 'DELETE', headers })
    expect([(await client.run({ x: 2 })).output, uploads()]).toEqual([6, 1])
  })

  it.each([
    [{ triple: undefined }, 'A token of triple'],
    [{ triple: 'short' }, '16 to 1024'],
    [{ triple: [] }, 'at least one'],
    [{ tripel: ALICE }, 'tripel'],
    [ALICE, 'object'],
  ])('are refused if they might leave a service open, case %#', async (tokens, advice) => {
    await expect(serve({ tokens })).rejects.toThrow(advice)
  })

  it('leave the metrics to this machine if they have none', async () => {
    const { url } = await serve({ services: {} })
    expect((await fetch(`${url}/metrics`)).status).toBe(200)
    expect(
      (await fetch(`${url}/metrics`, { headers: { 'x-forwarded-for': '127.0.0.1' } })).status,
    ).toBe(403)
  })
})

describe('clients', () => {
  it.each([
    ['::ffff:192.0.2.1', '198.51.100.1', 0, '192.0.2.1'],
    ['10.0.0.1', 'forged, 198.51.100.1', 1, '198.51.100.1'],
    ['10.0.0.1', 'forged,198.51.100.1:5000, 10.0.0.2', 2, '198.51.100.1'],
    ['10.0.0.1', undefined, 1, '10.0.0.1'],
    ['10.0.0.1', '[2001:DB8::1]:443', 1, '2001:db8:0:0::/64'],
    ['2001:db8:0:0:ffff::%eth0', undefined, 0, '2001:db8:0:0::/64'],
    ['10.0.0.1', '<b>', 1, 'unknown'],
    [undefined, undefined, 0, 'unknown'],
  ])('%s with %s behind %i proxies is %s', (peer, forwarded, proxies, client) => {
    expect(clientOf(peer, forwarded, proxies)).toBe(client)
  })

  it('get a burst, and then their rate', () => {
    const clients = new Clients(readLimits({ requestsPerSecond: 2 }))
    const taken = (now: number) => {
      let count = 0
      expect(() => {
        for (; count < 99; count++) clients.count('a', now)
      }).toThrow('2 requests a second')
      return count
    }
    expect([0, 400, 500, 2000, 1e9].map(taken)).toEqual([20, 0, 1, 3, 20])
  })

  it('are limited one by one, with 429, while health still answers', async () => {
    const { url } = await serve({ proxies: 1, limits: { requestsPerSecond: 1, clientUploads: 1 } })
    const from = (address, path = '') =>
      fetch(url + path, { headers: { 'x-forwarded-for': address } })
    const answers = await Promise.all(Array.from({ length: 60 }, () => from('192.0.2.1')))
    const refused = answers.findLast(({ status }) => status === 429)
    expect(refused?.headers.get('retry-after')).toBe('1')
    expect([(await from('192.0.2.2')).status, (await from('192.0.2.1', '/health')).status]).toEqual(
      [200, 200],
    )
    await beginUpload(`${url}/triple/sessions`, 9)
    const second = await beginUpload(`${url}/triple/sessions`, 9)
    expect(await refusalOf(second.answer)).toMatchObject({ status: 429, code: 'RATE_LIMITED' })
  })
})

it('serves HTTPS and its links from the command line, with tokens from a file', async () => {
  const cwd = temporaryFolder()
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1'
  execFileSync('openssl', request.split(' '), { cwd, stdio: 'pipe' })
  writeFileSync(join(cwd, 'relu.loom'), services.relu.toBytes())
  writeFileSync(join(cwd, 'tokens.json'), JSON.stringify({ relu: ALICE }))
  writeFileSync(join(cwd, 'input.json'), '[1, 0, 0, 0]')
  const main = resolve('dist/cli/main.js')
  const flags = '--port 0 --json --quiet --tokens tokens.json --tls-cert cert.pem --tls-key key.pem'
  const server = await startNode([main, 'serve', 'relu.loom', ...flags.split(' ')], /url/, { cwd })
  onTestFinished(async () => expect(await server.stop()).toBe(0))
  const url = JSON.parse(server.line).services.relu
  expect(url).toMatch(/^https:/)
  const infer = (...variables: string[]) =>
    runToEnd(
      'env',
      [
        'NODE_EXTRA_CA_CERTS=cert.pem',
        ...variables,
        process.execPath,
        main,
        'infer',
        url,
        'input.json',
        '--json',
      ],
      cwd,
    )
  expect((await infer()).stderr).toContain('--token')
  const { results } = JSON.parse((await infer(`CIPHERLOOM_TOKEN=${ALICE}`)).stdout)
  expect(results[0].output).toEqual(services.relu.runInClear([1, 0, 0, 0]))
  const cert = readFileSync(join(cwd, 'cert.pem'))
  await expect(serve({ tls: { cert, key: cert } })).rejects.toThrow('PEM')
})
