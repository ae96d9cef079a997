// The two halves of a model's service, joined by bytes alone.
import { ClientHalf } from '../../../ts/protocols/evaluation/client-half.js'
import { loadHost } from '../../../ts/protocols/hosts.js'
import { type CompileOptions, compile } from '../../../ts/protocols/inference/index.js'
import { readManifest } from '../../../ts/protocols/inference/manifest.js'
import { decodeOutput, encodeInput } from '../../../ts/protocols/inference/numbers.js'
import { loadCore } from '../../../ts/runtime/load-core.js'

export const core = await loadCore()

export async function hostModel(onnx: Uint8Array, options: CompileOptions) {
  const service = await compile(onnx, options)
  const host = await loadHost(service.toBytes())
  const manifest = readManifest(core, host.manifest)
  const join = () => {
    const client = new ClientHalf(core, manifest)
    return {
      client,
      session: host.openSession(client.generateKeys()),
      ask: (input: ArrayLike<number>) => client.packedQuery(encodeInput(input, manifest, 'input')),
      outputOf: (decrypted: number[][][]) =>
        decodeOutput(client.packedOutput(decrypted), manifest.output),
    }
  }
  return { service, host, manifest, join }
}
