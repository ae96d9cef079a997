import type { CommitteeOptions } from '../../../schemes/threshold/committee.js'
import type { Transcript } from '../../../schemes/threshold/joint-key.js'
import type { Party } from '../../../schemes/threshold/party.js'
import type { SecurityOptions } from '../../evaluation/types.js'
import type { Inputs, Output, Plan } from '../types.js'

export interface JointOptions extends CommitteeOptions, Omit<SecurityOptions, 'hideModel'> {}

export interface JointPlan
  extends Required<CommitteeOptions>,
    Pick<
      Plan,
      | 'inputs'
      | 'outputs'
      | 'degree'
      | 'modulusBits'
      | 'securityBits'
      | 'failureBits'
      | 'rotationKeys'
    > {}

/** Encrypted outputs. They have no bytes: whoever agrees to decrypt them computes them. */
export interface JointResult {
  readonly keyId: string
}

export interface JointProgramKeys<Name extends string = string> {
  readonly keyId: string
  /** The inputs that one party has. */
  encrypt(inputs: Partial<Inputs<Name>>): Uint8Array
  /** At most one message for each party, in any order, which give each input once. */
  evaluate(encrypted: readonly Uint8Array[]): JointResult
  /** The outputs, from all the shares of one round. */
  combine<Form extends Output = Output>(result: JointResult, shares: readonly Uint8Array[]): Form
}

export interface JointProgram<Name extends string = string> {
  readonly plan: JointPlan
  runInClear<Form extends Output = Output>(inputs: Inputs<Name>): Form
  /** These three are as in `cipherloom/threshold`. */
  createParty(index: number): Party<JointResult>
  loadParty(saved: Uint8Array | ArrayBuffer): Party<JointResult>
  jointKeys(transcript: Transcript): JointProgramKeys<Name>
}
