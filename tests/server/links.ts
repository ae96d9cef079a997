import { once } from 'node:events'
import { BroadcastChannel } from 'node:worker_threads'
import { onTestFinished, vi } from 'vitest'
import { WebSocket } from 'ws'
import type { Link } from '../../ts/runtime/link.js'
import { openLink } from '../../ts/runtime/web-socket.js'
import type { ServerOptions } from '../../ts/server/options.js'
import { startWith } from './scripted-server.js'

export const [DATA, CREDIT, WELCOME, REFUSAL] = [0, 1, 2, 3]
export const MEBIBYTE = 2 ** 20

/** With link-worker.mjs, whose service `script` takes commands and `plain` is not interactive. */
export async function startScripted(options: ServerOptions = {}) {
  const onError = vi.fn()
  const services = { script: new Uint8Array(1), plain: new Uint8Array(2), ...options.services }
  const server = await startWith('link-worker.mjs', { workers: 1, ...options, services, onError })
  const url = await server.listen(0)
  return { server, url, onError, open: () => openLink(`${url}/script`) }
}

export async function startForTest(options: ServerOptions = {}) {
  const started = await startScripted(options)
  onTestFinished(() => started.server.close({ graceMs: 0 }))
  return started
}

export const commandOf = (...command: unknown[]) => Buffer.from(JSON.stringify(command))
export const answerOn = async (link: Link) =>
  JSON.parse(Buffer.from(await link.receive()).toString())

export async function ask(link: Link, ...command: unknown[]) {
  await link.send(commandOf(...command))
  return answerOn(link)
}

export const eventually = <Result>(check: () => Result) =>
  vi.waitFor(check, { timeout: 60_000, interval: 20 })

/** Gives a function that lets the worker go on. `start` sends it the command. */
export async function blockWorker(start: (command: Buffer) => unknown) {
  const name = crypto.randomUUID()
  const channel = new BroadcastChannel(name)
  onTestFinished(() => channel.close())
  await Promise.all([once(channel, 'message'), start(commandOf('block', name))])
  return () => channel.postMessage('go on')
}

/** A client that keeps none of the link's rules by itself. */
export async function rawSocket(url: string, options = {}) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/script/link`, options)
  let refusal: object | undefined
  socket.on('message', (packet: Buffer) => {
    if (packet[0] === REFUSAL) refusal = JSON.parse(packet.subarray(1).toString()).error
  })
  const ending = new Promise((resolve) =>
    socket.on('close', (status) => resolve({ status, ...refusal })),
  )
  await once(socket, 'message')
  const send = (kind: number, body: Uint8Array = new Uint8Array()) =>
    socket.send(Buffer.concat([Uint8Array.of(kind), body]))
  return { socket, ending, send }
}
