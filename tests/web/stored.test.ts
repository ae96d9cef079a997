// What the pages stored in any release must open in this one. stored.spec.ts has the rest.
import { afterEach, describe, expect, it, vi } from 'vitest'
import { editsOf, loadDraft, saveDraft } from '../../web/hardware/editor/drafts.js'
import { readAddress } from '../../web/lab/address.js'
import { VIEWS } from '../../web/lab/views/index.js'
import { readInvitation } from '../../web/study/address.js'
import { readBackup } from '../../web/study/storage/backup.js'
import { hostedFile, sample, sampleText } from './stored.js'

describe("the error lab's links", () => {
  const links = Object.entries(sample('lab-links'))

  it.each(links)('%s keeps its meaning', (fragment, settings) => {
    const read = readAddress(fragment, VIEWS)
    expect(read).toMatchObject({ settings, problems: [] })
    expect(read.view.id).toBe(/view=([^&]*)/.exec(fragment)?.[1] ?? 'explore')
  })

  it('are not misread if they are from a later version', () => {
    const { settings, problems } = readAddress('#v=2&n=64', VIEWS)
    expect(settings).toEqual(VIEWS[0].preset)
    expect(problems).toEqual([expect.stringContaining('newer version')])
  })
})

describe("the hardware page's edits", () => {
  const stored: Record<string, string> = sample('local-storage')
  const useStorage = (items: Record<string, string>) =>
    vi.stubGlobal('localStorage', {
      getItem: (key: string) => items[key] ?? null,
      setItem: (key: string, text: string) => Object.assign(items, { [key]: text }),
    })
  afterEach(() => vi.unstubAllGlobals())

  it('are not misread if they are from a later version', () => {
    useStorage({ 'cipherloom.hardware.filianore-ii': '{"version":2,"parameters":{"WIDTH":16}}' })
    expect(editsOf(loadDraft('filianore-ii')).parameters).toEqual({})
  })

  it('open, and are saved with a version', () => {
    useStorage(stored)
    const draft = loadDraft('filianore-i')
    expect(draft.parameters.WIDTH).toBe(16)
    expect(draft.files['filianore_multiplier.sv']).toContain('upper | lower')

    const saved: Record<string, string> = {}
    useStorage(saved)
    saveDraft(draft)
    expect(JSON.parse(saved['cipherloom.hardware.filianore-i']).version).toBe(1)
  })
})

describe('a study', () => {
  const { links, invitation, seat } = sample('study-links')

  it.each<string>(links)('has the same seat for the link %s', async (link) => {
    expect(await readInvitation(link)).toMatchObject({ link: invitation, key: seat })
  })

  it('has a backup that opens', async () => {
    const backup = await readBackup(new Blob([sampleText('study-backup')]))
    expect(backup.invitation).toBe(invitation)
    expect(hostedFile('participant-0.bin').equals(backup.state)).toBe(true)
  })

  it.each([
    ['{"format":"cipherloom study backup","version":2}', /newer study page/],
    ['{"format":"cipherloom study backup","invitation":"a","state":"AA=="}', /damaged/],
    ['{"format":"cipherloom study backup","version":1,"invitation":"a","state":"!"}', /damaged/],
    ['null', /not the backup/],
    ['{', /not the backup/],
  ])('refuses the backup %s', async (text, message) => {
    await expect(readBackup(new Blob([text]))).rejects.toThrow(message)
  })
})
