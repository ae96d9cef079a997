import { once } from 'node:events'
import { serve as serveHono } from '@hono/node-server'
import { Validator } from '@seriousme/openapi-schema-validator'
import * as inference from 'cipherloom/inference'
import * as program from 'cipherloom/program'
import * as spam from 'cipherloom/spam'
import express from 'express'
import { Hono } from 'hono'
import { expect, it, onTestFinished } from 'vitest'
import { readOptions } from '../../dist/server/options.js'
import { openParts } from '../../dist/server/parts.js'
import { createApp } from '../../dist/server/routes/app.js'
import { beginUpload, refusalOf } from './http.js'
import { recorder, serve, services } from './services.js'

const INPUT = [1, 0, 0.5, 0]

it('logs and counts each request, with no token, id or address', async () => {
  const [entries, token] = [[], 'a-token-of-some-length']
  const { url } = await serve({ log: (entry) => entries.push(entry), tokens: { inbox: token } })
  const { seen, fetch: recording } = recorder()
  await (await program.connect(`${url}/triple`, { fetch: recording })).run({ x: 1 })
  const recipient = await spam.createRecipient(`${url}/inbox`, { token })
  await recipient.receive()
  await fetch(`${url}/invented/manifest?invented`)
  const metrics = await (await fetch(`${url}/metrics`)).text()
  const route = '/:service/sessions/:id/requests'
  expect(entries).toContainEqual(
    expect.objectContaining({ method: 'POST', route, service: 'triple', status: 200 }),
  )
  expect(entries).toContainEqual(expect.objectContaining({ route: 'other', code: 'NOT_FOUND' }))
  expect(metrics).toContain(
    `cipherloom_requests_total{service="triple",route="${route}",status="200"} 1`,
  )
  expect(metrics).toContain('cipherloom_stored{kind="mailbox"} 1')
  for (const secret of [
    token,
    recipient.address,
    seen[2].url.split('/').at(-2),
    'invented',
    '127.0.0.1',
  ])
    expect(JSON.stringify(entries) + metrics).not.toContain(secret)
})

it('finishes what is under way when it closes, and refuses the rest', async () => {
  const { server, url } = await serve()
  const { seen, fetch: recording } = recorder()
  await (await program.connect(`${url}/triple`, { fetch: recording })).run({ x: 1 })
  const interactive = await inference.connect(`${url}/relu`)
  const { body } = seen[2].init
  const { upload, answer } = await beginUpload(seen[2].url, body.length)
  let closing: Promise<void> | undefined
  const onLayer = () => {
    closing ??= server.close({ graceMs: 120_000 })
  }
  expect((await interactive.run(INPUT, { onLayer })).output).toEqual(
    services.relu.runInClear(INPUT),
  )
  expect(await refusalOf(fetch(`${url}/health`))).toMatchObject({
    status: 503,
    code: 'SERVER_BUSY',
  })
  upload.end(body)
  expect((await answer).status).toBe(200)
  await closing
  await expect(fetch(`${url}/health`)).rejects.toThrow()
})

it.each([
  ['Express', (server) => express().use('/private', server.listener).listen(0, '127.0.0.1')],
  [
    'Hono',
    (server) =>
      serveHono({
        fetch: new Hono().mount('/private', server.fetch).fetch,
        port: 0,
        hostname: '127.0.0.1',
        overrideGlobalObjects: false,
      }),
  ],
])('mounts under a path in %s', async (_, mount) => {
  const { server } = await serve()
  const http = mount(server).on('upgrade', server.upgrade)
  onTestFinished(() => void http.close().closeAllConnections())
  await once(http, 'listening')
  const url = `http://127.0.0.1:${http.address().port}/private`
  expect((await (await program.connect(`${url}/triple`)).run({ x: 7 })).output).toBe(21)
  const { output } = await (await inference.connect(`${url}/relu`)).run(INPUT)
  expect(output).toEqual(services.relu.runInClear(INPUT))
  // It needs the client's address.
  expect((await fetch(`${url}/metrics`)).status).toBe(200)
})

it('describes exactly its routes, in valid OpenAPI', async () => {
  const parts = await openParts(
    readOptions({}),
    new URL('../../dist/server/worker.js', import.meta.url),
  )
  onTestFinished(() => parts.close())
  const app = createApp(parts)
  const description = await (await app.request('/openapi.json', {}, {})).json()
  expect(await new Validator().validate(description)).toEqual({ valid: true })
  const described = Object.entries(description.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map(
      (method) => `${method.toUpperCase()} ${path.replace(/{(\w+)}/g, ':$1')}`,
    ),
  )
  const served = app.routes
    .filter(({ method }) => method !== 'ALL')
    .map(({ method, path }) => `${method} ${path}`)
  expect(described.sort()).toEqual([...served, 'GET /:service/link'].sort())
})
