import { loadHost } from '../../../ts/protocols/hosts.js'
import { clientOn } from '../../../ts/protocols/lookup/connect.js'
import { compile } from '../../../ts/protocols/lookup/index.js'
import { localChannel } from '../../../ts/runtime/local-channel.js'

export const people = (count: number) =>
  Array.from({ length: count }, (_, at) => ({ key: `+1555${at}`, value: `${at}`.padEnd(90, '.') }))

/** A client of this service file, and all the bytes that pass. */
export async function connectTo(file: Uint8Array, changeReply = (reply: Uint8Array) => reply) {
  const host = await loadHost(file)
  const channel = localChannel(host)
  const traffic = { keys: new Uint8Array(), requests: [], replies: [] }
  const client = await clientOn({
    ...channel,
    uploadKeys(keys) {
      traffic.keys = keys
      return channel.uploadKeys(keys)
    },
    async exchange(request) {
      const { reply, serverMs } = await channel.exchange(request)
      traffic.requests.push(request)
      traffic.replies.push(reply)
      return { reply: changeReply(reply), serverMs }
    },
  })
  return { client, host, traffic, find: async (key) => (await client.run(key)).output }
}

export async function serve(rows) {
  return connectTo((await compile(rows, { key: 'key' })).toBytes())
}
