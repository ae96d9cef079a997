import { expect, it } from 'vitest'
import {
  PUBLIC_KEY_BYTES,
  SCALAR_BYTES,
} from '../../../ts/protocols/statistics/board/web-crypto.js'
import { readState, writeState } from '../../../ts/protocols/statistics/party/state.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { failure } from '../../support/errors.js'

const core = await loadCore()
const key = new Uint8Array(PUBLIC_KEY_BYTES)
const pair = { secret: new Uint8Array(SCALAR_BYTES), publicKey: key }
const roster = { signingKeys: [key, key], agreementKeys: [key, key], digest: key }
const valid = {
  signingKey: pair,
  agreementKey: pair,
  party: key,
  roster,
  aggregate: { contributors: [1, 0], encrypted: key },
  waiting: { round: 0, since: 1 },
}
const invitation = { studyId: 'a', index: 0 }
const reread = (state) =>
  readState(core, invitation, { parties: 2, cellCount: 1 }, writeState(core, invitation, state))

it.each([
  [{ roster: { ...roster, signingKeys: [key] } }, /roster/],
  [{ roster: { ...roster, agreementKeys: [key, key, key] } }, /roster/],
  ...[[], [2], [-1], [0, 0]].map((contributors) => [
    { aggregate: { contributors, encrypted: key } },
    /contributors/,
  ]),
  [{ waiting: { round: 200, since: 1 } }, /round/],
  [{ waiting: { round: 0, since: Number.NaN } }, /round/],
])("refuses a saved state that doesn't fit its study, case %#", (change, reason) => {
  expect(reread(valid)).toEqual(valid)
  expect(() => reread({ ...valid, ...change })).toThrow(failure('DAMAGED_DATA', reason))
})
