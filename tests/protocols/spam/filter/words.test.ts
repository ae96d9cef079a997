import fc from 'fast-check'
import { expect, it } from 'vitest'
import { wordsOf } from '../../../../ts/protocols/spam/filter/words.js'
import { failure } from '../../../support/errors.js'

it.each([
  ['nothing', ' 12 ?! a ', ''],
  ['order and repeats', "Buy now, BUY 2day! It's now", 'buy now day it'],
  ['object keys', '__proto__ constructor', 'proto constructor'],
  ['case in German', 'Straße STRASSE STRAẞE', 'strasse'],
  ['case in Greek', 'ΟΔΟΣ οδος ΟΔΟΣ.ΟΔΟΣ', 'οδοσ'],
  ['case in Turkish', 'İZMİR izmir ILIK ılık', 'izmir ilik'],
  ['composition', 'caf\u00e9 cafe\u0301', 'caf\u00e9'],
  ['styled letters', 'ＦＲＥＥ 𝐟𝐫𝐞𝐞 ﬁt', 'free fit'],
  ['invisible characters', 'vi\u200bag\u00adra', 'viagra'],
  ['a sign for a phrase', 'aa\ufdfabb', 'aa bb'],
  ['spaced scripts', 'Привет мир مرحبا नमस्ते 안녕', 'привет мир مرحبا नमस्ते 안녕'],
  ['Chinese', '免费发票,好。vip会员', '免费 费发 发票 好 vip 会员'],
  ['Japanese', 'ｾｰﾙです', 'セー ール ルで です'],
  ['Thai, with its marks', 'ฟรีมาก', 'ฟรี รีม มา าก'],
  ['Han that an engine may not know', '\u{3fff0}\u{20000}', '\u{3fff0}\u{20000}'],
  ['a long word', `${'a'.repeat(32)}${'b'.repeat(50)} end`, `${'a'.repeat(32)} end`],
  ['angle brackets in prose', 'Ann <ann@example.org> if x <y then', 'ann example org if then'],
  [
    'HTML',
    '<style>p{color:red}</style><p class="big">fr<b>e</b><!-- no -->e caf&eacute;</p><td>&#1076;а',
    'free café да',
  ],
  [
    'images and links',
    '<a href="http://shop.example"><img src="x.gif" alt="Pills"></a>',
    'pills http shop example',
  ],
])('reads %s', (_, text, words) => {
  expect(wordsOf(text).join(' ')).toBe(words)
})

it('agrees with a plain pattern on ASCII', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'abAB 1_-.\n'), maxLength: 31, size: 'max' })
  const property = fc.property(texts, (text) => {
    expect(wordsOf(text)).toEqual([...new Set(text.toLowerCase().match(/[a-z]{2,}/g))])
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

it('gives the same words for every Unicode spelling', () => {
  const property = fc.property(fc.string({ unit: 'grapheme', size: 'medium' }), (text) => {
    expect(wordsOf(text.normalize('NFD'))).toEqual(wordsOf(text.normalize('NFC')))
  })
  fc.assert(property, { seed: 2, numRuns: 300 })
})

// Quadratic work on any of these would take hours.
it.each([
  ['one word', 'a'.repeat(2 ** 24), ['a'.repeat(32)]],
  ['marks out of order', `ok ${'\u0301\u0316'.repeat(2 ** 20)}`, ['ok']],
  ['open tags', `<html>${'<b>'.repeat(2 ** 19)}deep`, ['deep']],
  ['unfinished tags', `<html>ok${'<a <!--'.repeat(2 ** 17)}`, ['ok']],
])('gets through megabytes of %s', (_, text, words) => {
  expect(wordsOf(text)).toEqual(words)
})

it('refuses bytes', () => {
  expect(() => wordsOf(new Uint8Array() as never)).toThrow(failure('INVALID_ARGUMENT', /string/))
})
