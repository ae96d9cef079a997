import { writeExecutable } from '../../../compiler/executable.js'
import { checkOptions } from '../../../runtime/arguments.js'
import { ByteWriter } from '../../../runtime/bytes.js'
import { loadCore } from '../../../runtime/load-core.js'
import { Ring } from '../../../schemes/rlwe/ring.js'
import {
  COMMITTEE_OPTIONS,
  Committee,
  checkCommittee,
} from '../../../schemes/threshold/committee.js'
import { Party } from '../../../schemes/threshold/party.js'
import { checkGoals } from '../../evaluation/planning.js'
import { planOf } from '../plan.js'
import { planTrace } from '../planning.js'
import { trace } from '../trace.js'
import { jointKeysOf, targetOf } from './keys.js'
import type { JointOptions, JointProgram } from './types.js'

export async function compileJointProgram(
  declared: unknown,
  formula: unknown,
  options: JointOptions,
): Promise<JointProgram> {
  checkOptions(
    options,
    [...COMMITTEE_OPTIONS, 'securityBits', 'failureBits'],
    'program.compileJoint',
  )
  const { parties, threshold } = checkCommittee(options)
  const traced = trace(declared, formula, false)
  const goals = { ...checkGoals(options), parties }
  const { planned, manifest, runInClear } = planTrace(traced, undefined, goals)
  const { outputs } = manifest
  const { executable } = planned.schedule
  const { inputs, degree, modulusBits, securityBits, failureBits, rotationKeys, plainModuli } =
    planOf(manifest)

  // Parties whose programs differ in any way can't make a key together.
  const code = new ByteWriter()
  writeExecutable(code, executable)
  const { inputMap, outputMap } = manifest.packed
  const signature = JSON.stringify([inputs, outputs, plainModuli])
  const ring = new Ring(await loadCore(), manifest.ring)
  const committee = new Committee(
    ring,
    threshold,
    manifest.keyElements,
    signature,
    code.finish(),
    ...inputMap,
    ...outputMap,
  )
  return {
    plan: {
      parties,
      threshold,
      inputs,
      outputs,
      degree,
      modulusBits,
      securityBits,
      failureBits,
      rotationKeys,
    },
    runInClear,
    createParty: (index) => new Party(committee, targetOf, { index }),
    loadParty: (saved) => new Party(committee, targetOf, { saved }),
    jointKeys: (transcript) => jointKeysOf(committee, manifest, executable, transcript),
  }
}
