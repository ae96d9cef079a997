import { expect, it } from 'vitest'
import { checkOptions } from '../../ts/runtime/arguments.js'
import { failure } from '../support/errors.js'

it.each([
  [new Map([['hideModel', true]]), /not a Map/],
  [Promise.resolve({ hideModel: true }), /await/],
  [['hideModel'], /not an array/],
])('does not take %o for no options', (options, message) => {
  expect(() => checkOptions(options, ['hideModel'], 'compile')).toThrow(
    failure('INVALID_ARGUMENT', message),
  )
})
