import * as spam from 'cipherloom/spam'
import { expect, test } from 'vitest'
import { loadHost } from '../../../ts/protocols/hosts.js'
import { utf8 } from '../../../ts/runtime/bytes.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { seal, unseal } from '../../../ts/runtime/wire.js'
import { failure } from '../../support/errors.js'
import { filterOf } from './support.js'

const core = await loadCore()
const { filter } = filterOf([[3, -2]], [1])
const moreWords = filterOf([[3, -2, 1]], [1]).filter
const moreScores = filterOf(Array(3).fill([3, -2]), [1, 2, 3], ['a', 'b', 'c']).filter

test.each([
  ['lattice', 'words', moreWords],
  ['lattice', 'scores', moreScores],
  ['paillier', 'words', moreWords],
  ['gsw', 'scores', moreScores],
] as const)(
  'a %s service whose filter has more %s than its manifest is refused',
  async (method, _, other) => {
    const { identity, body } = unseal(core, (await spam.compile(filter, { method })).toBytes())
    const file = seal(core, 'mail service', identity, (forged) =>
      forged.block(body.block()).block(utf8(JSON.stringify(other))),
    )
    await expect(loadHost(file)).rejects.toThrow(failure('INVALID_ARGUMENT', /another filter/))
  },
)
