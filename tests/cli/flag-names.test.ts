import { Option } from 'commander'
import { expect, it } from 'vitest'
import { withFlagNames } from '../../ts/cli/flag-names.js'

const flags = [
  '--hide-model',
  '--interactive',
  '--method <m>',
  '--key-bits <b>',
  '--range <r>',
  '--token <t>',
].map((flag) => new Option(flag))

it.each([
  ['Leave hideModel out.', 'Leave --hide-model out.'],
  ["keyBits is for method: 'paillier'.", '--key-bits is for --method paillier.'],
  ['Set keyBits: 2048, or pass interactive: true.', 'Set --key-bits 2048, or pass --interactive.'],
  [
    'This is a service of cipherloom/spam. Use that module with it.',
    'This is a service of cipherloom/spam. Ask it with cipherloom mail.',
  ],
  ['Pass it as the token option.', 'Pass it as --token.'],
])('rewords %s', (message, expected) => {
  expect(withFlagNames(message, flags)).toBe(expected)
})

it.each([
  'Give one range for the interactive service.',
  'No column is named "hideModel".',
  'Cannot read models/keyBits or hideModel.onnx.',
  'Leave securityBits out.',
  'Give --key-bits.',
  'Cannot read hideModel: no such file or directory.',
  'range: 3 values are too few.',
])('leaves %s', (message) => {
  expect(withFlagNames(message, flags)).toBe(message)
})
