import fc from 'fast-check'
import { expect, test } from 'vitest'
import { wordsOfDocument, wordsOfKeyword } from '../../../ts/protocols/search/words.js'

test.each([
  [' ?! 🙂 ', '', ''],
  ['Vitamin C, 2024-01-05: B12!', 'vitamin c 2024 01 05 b12'],
  ['Straße ΟΔΟΣ İZMİR cafe\u0301 ＦＲＥＥ１', 'strasse οδοσ izmir caf\u00e9 free1'],
  ['soft\u00adware zero\u200bwidth', 'software zero width'],
  ['Привет مرحبا ٢٠٢٤ नमस्ते 안녕', 'привет مرحبا ٢٠٢٤ नमस्ते 안녕'],
  ['<b>__proto__</b>', 'b proto b'],
  [`${'a'.repeat(200)}b c`, `${'a'.repeat(200)}b c`],
  ['黑猫叫,好vip会员', '黑 黑猫 猫 猫叫 叫 好 vip 会 会员 员', '黑猫 猫叫 好 vip 会员'],
  ['ｾｰﾙ', 'セ セー ー ール ル', 'セー ール'],
  ['ฟรี', 'ฟ ฟรี รี', 'ฟรี'],
])('splits %s', (text, ofDocument, ofKeyword = ofDocument) => {
  expect([...wordsOfDocument(text)].join(' ')).toBe(ofDocument)
  expect([...wordsOfKeyword(text)].join(' ')).toBe(ofKeyword)
})

test('agrees with a plain pattern on ASCII', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'abAB 19_-.\n'), maxLength: 40 })
  const property = fc.property(texts, (text) => {
    expect([...wordsOfDocument(text)]).toEqual(text.toLowerCase().match(/[a-z\d]+/g) ?? [])
  })
  fc.assert(property, { seed: 1 })
})

test('any piece of a text without spaces is found in it', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'黑猫叫のセー。'), maxLength: 20 })
  const property = fc.property(texts, texts, texts, (before, piece, after) => {
    const words = new Set(wordsOfDocument(before + piece + after))
    expect([...wordsOfKeyword(piece)].filter((word) => !words.has(word))).toEqual([])
  })
  fc.assert(property, { seed: 1 })
})
