import type { Executable } from '../../compiler/executable.js'
import { toMachineCode } from '../../compiler/machine-code.js'
import type { ByteReader } from '../../runtime/bytes.js'
import type { Core, Resident } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { ServiceHost, Session } from '../../runtime/service.js'
import { unseal } from '../../runtime/wire.js'
import { Scheme } from '../../schemes/bfv/scheme.js'
import { checkSameKey, type KeyId } from '../../schemes/rlwe/key-id.js'
import { Ring } from '../../schemes/rlwe/ring.js'
import { ciphertextBytes } from '../../schemes/rlwe/sizes.js'
import { galoisElement, SwitchingKeys } from '../../schemes/rlwe/switching-keys.js'
import { type Manifest, type Mode, writeManifest } from './manifest.js'
import { readRequest, requestBytes, writeReply } from './messages.js'
import { planOf } from './plan.js'
import { readServiceFile } from './service-file.js'
import type { Plan } from './types.js'

/** Weights beyond this, over all plaintext moduli, are prepared again on each run. */
const PREPARED_WEIGHT_BYTES = 96 * 2 ** 20

/** One mode's program for one plaintext modulus. */
interface Lane {
  readonly mode: Mode
  readonly scheme: Scheme
  readonly program: Resident
}

/** The server's side of the protocol. */
export class InferenceHost implements ServiceHost {
  readonly plan: Plan
  readonly manifest: Uint8Array
  readonly limits: ServiceHost['limits']
  readonly #model: Manifest
  readonly #ring: Ring
  readonly #packedLanes: readonly Lane[]
  readonly #batchLanes: readonly Lane[]

  constructor(core: Core, serviceFile: Uint8Array) {
    const { manifest, packed, batch } = readServiceFile(core, serviceFile)
    this.#model = manifest
    this.#ring = new Ring(core, manifest.ring)
    this.#packedLanes = this.#lanes(manifest.packed, packed)
    this.#batchLanes = manifest.batch && batch ? this.#lanes(manifest.batch, batch) : []
    this.plan = planOf(manifest)
    this.manifest = writeManifest(core, manifest)
    const batchBytes = manifest.batch ? requestBytes(manifest.ring, manifest.batch, 1) : 0
    this.limits = {
      keyBytes: this.plan.keyBytes,
      requestBytes: Math.max(this.plan.single.uploadBytes, batchBytes),
    }
  }

  openSession(bytes: Uint8Array): Session {
    const uploaded = SwitchingKeys.read(
      this.#ring,
      unseal(this.#ring.core, bytes, 'evaluation keys'),
    )
    const keys = this.#model.keyElements.map((element) => {
      const key = uploaded.get(element)
      if (key) return key
      uploaded.evict()
      throw new CipherloomError(
        'KEY_MISSING',
        'The evaluation keys lack one that this service needs. Make them with inference.connect.',
      )
    })
    return {
      respond: (request) => this.#respond(request, uploaded.id, keys),
      close: () => uploaded.evict(),
    }
  }

  #respond(request: Uint8Array, keyId: KeyId, keys: readonly Resident[]): Uint8Array {
    const { core, parameters } = this.#ring
    const { header, body } = readRequest(core, this.#model, request)
    checkSameKey("the request and the session's evaluation keys", header.keyId, keyId)
    const lanes =
      header.batchModulus === undefined
        ? this.#packedLanes
        : [this.#batchLanes[header.batchModulus]]
    const inputs = lanes.map(({ mode }) =>
      body.view(mode.inputs.count * ciphertextBytes(parameters, mode.inputs.level, true)),
    )
    body.end()
    const outputs = lanes.map((lane, i) => this.#run(lane, inputs[i], keys, body))
    return writeReply(core, this.#model, header.requestId, outputs)
  }

  #run(
    { mode, scheme, program }: Lane,
    inputs: Uint8Array,
    keys: readonly Resident[],
    request: ByteReader,
  ): Uint8Array {
    const ring = this.#ring
    const { count, level } = mode.outputs
    return ring.core.call((frame) => {
      const handles = frame.copyIn(Int32Array.from(keys, (key) => frame.use(key)))
      const out = frame.allocate(8 * count * level * ring.degree)
      const isValid = frame.wasm.bfv_run_program(
        out,
        frame.use(program),
        frame.use(ring),
        frame.use(scheme.space),
        frame.use(scheme.auxiliary),
        handles,
        keys.length,
        frame.copyIn(inputs),
        frame.freshSeed(),
      )
      request.expect(isValid === 1, 'a coefficient is out of range')
      return ring.compress(frame, out, count, level, mode.replyBits)
    })
  }

  #lanes(mode: Mode, executable: Executable): Lane[] {
    const { degree } = this.#ring
    let [terms, weightRows] = [0, 0]
    for (const { op, level, sources } of executable.instructions) {
      terms += sources.length
      if (op === 'dotVectors') weightRows += sources.length * level
    }
    const entries = executable.vectors.reduce((sum, { slots }) => sum + slots.length, 0)
    const prepared = Math.min(
      4 * degree * weightRows,
      Math.floor(PREPARED_WEIGHT_BYTES / mode.plainModuli.length),
    )
    // Rotation 0 has element 1, which names the relinearization key.
    const keyIndex = (rotation: number): number =>
      this.#model.keyElements.indexOf(galoisElement(degree, rotation))
    return mode.plainModuli.map((plainModulus) => ({
      mode,
      scheme: new Scheme(this.#ring, plainModulus, 'slots'),
      program: {
        bytes: prepared + 8 * (terms + entries),
        create: (frame) =>
          frame.wasm.program_create(
            frame.copyIn(toMachineCode(executable, plainModulus, keyIndex)),
            prepared,
          ),
      },
    }))
  }
}
