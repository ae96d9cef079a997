import { type CallOptions, checkCallOptions } from '../../runtime/connect-options.js'
import type { Channel } from '../../runtime/transport.js'
import { Connection, reachService } from '../evaluation/connection.js'
import type { ConnectOptions } from '../evaluation/types.js'
import { flattenInputs } from './input-types.js'
import { readManifest } from './manifest.js'
import { roundOutput, shapeOutput } from './outputs.js'
import { planOf } from './plan.js'
import type { Client, Inputs, Output } from './types.js'

/** Checks the service's security, makes keys and uploads the public ones, once. */
export async function connect(url: string | URL, options: ConnectOptions = {}): Promise<Client> {
  return clientOn(await reachService(url, options), options)
}

export async function clientOn(channel: Channel, options: ConnectOptions = {}): Promise<Client> {
  const connection = await Connection.open(channel, readManifest, options)
  const { manifest, setupCost } = connection
  return {
    plan: planOf(manifest),
    setupCost,
    run: async <Form extends Output>(inputs: Inputs, call: CallOptions = {}) => {
      checkCallOptions(call, 'run')
      const flat = flattenInputs(inputs, manifest.inputs)
      const { values, cost } = await connection.runPacked(flat, call.signal)
      return { output: shapeOutput(values, manifest, roundOutput) as Form, cost }
    },
    toBytes: () => connection.keys.toBytes(),
    close: () => connection.keys.close(),
  }
}
