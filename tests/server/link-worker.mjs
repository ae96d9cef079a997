// A worker for tests of links. A service file of one byte does as each message says, the file of two
// bytes is not interactive, and any other is a real service.
import { setImmediate } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { BroadcastChannel, receiveMessageOnPort, threadId } from 'node:worker_threads'
import { CipherloomError } from 'cipherloom'
import { loadHost } from '../../dist/protocols/hosts.js'
import { loadCore } from '../../dist/runtime/load-core.js'
import { serveTasks } from '../../dist/server/compute/task-runner.js'

setFlagsFromString('--expose-gc')
const collectGarbage = runInNewContext('gc')
const links = []
let sent = 0

/** Whatever keeps a run's state also keeps its link. */
async function measure() {
  collectGarbage()
  await setImmediate()
  // A block that fits no gap lies just above all that the core still holds.
  const coreBytes = (await loadCore()).call((frame) => frame.allocate(2 ** 24))
  return { links: links.filter((link) => link.deref()).length, coreBytes }
}

/** Keeps the thread from all else, as a long layer does, until the test posts on the channel. */
function block(name) {
  const channel = new BroadcastChannel(name)
  channel.postMessage('blocked')
  const pause = new Int32Array(new SharedArrayBuffer(4))
  while (!receiveMessageOnPort(channel)) Atomics.wait(pause, 0, 0, 5)
  channel.close()
}

async function obey(link, onRun) {
  const write = async (count) => {
    for (let at = 0; at < count; at++, sent++) await link.send(new Uint8Array(2 ** 20).fill(at))
  }
  const read = async (count) => {
    const firsts = []
    while (firsts.length < count) firsts.push((await link.receive())[0])
    return firsts
  }
  const commands = {
    status: () => ({ threadId, sent }),
    measure,
    block,
    write,
    read,
    swap: async (count) => (await Promise.all([write(count), read(count)]))[1],
    run: (isRunning) => onRun(isRunning),
    exit: () => process.exit(7),
    trap: () => Promise.reject(new WebAssembly.RuntimeError('private detail')),
    refuse: (code) => Promise.reject(new CipherloomError(code, 'Too\u001bdeep.')),
  }
  for (;;) {
    const [command, argument] = JSON.parse(Buffer.from(await link.receive()).toString())
    await link.send(Buffer.from(JSON.stringify((await commands[command](argument)) ?? null)))
  }
}

async function loadTestHost(file) {
  const host = file.length > 2 ? await loadHost(file) : undefined
  const converse = (link, onRun) => {
    links.push(new WeakRef(link))
    return host ? host.converse(link, onRun) : obey(link, onRun)
  }
  return {
    plan: { protocol: 'scripted' },
    manifest: host?.manifest ?? file,
    limits: { keyBytes: 100, requestBytes: 100 },
    openSession: () => ({ respond: (request) => request, close() {} }),
    ...(file.length !== 2 && { converse }),
  }
}

serveTasks(loadTestHost)
