// Choosing a sheet, previewing it and submitting it.

import type { SheetOptions, Status, Study } from 'cipherloom/statistics'
import { byId, element, setText } from '../../shared/dom.js'
import { messageOf } from '../../shared/errors.js'
import { onFiles } from '../../shared/inputs.js'
import { onClick, saveText, worker } from '../page.js'
import { resultsView } from '../results/view.js'

/** The library's limit, checked here so that a huge file is never loaded. */
const MOST_BYTES = 64 * 2 ** 20
const INPUT_STATES = {
  none: '',
  held: 'Your totals are saved in this browser, and are sent once the joint key is made. Until then you can replace them.',
  sent: 'Your totals were encrypted and sent.',
}

const mark = byId<HTMLSelectElement>('mark')
const worksheet = byId<HTMLSelectElement>('worksheet')

export function showSheet(study: Study, onSubmitted: () => void): void {
  let chosen: File | undefined
  /** The very bytes that are on show, since the file may change on disk. */
  let previewed: { readonly bytes: Uint8Array; readonly options: SheetOptions } | undefined
  let latest = 0

  async function read(file: File): Promise<void> {
    const turn = ++latest
    previewed = undefined
    byId('preview').hidden = true
    setText('sheet-error', '')
    setText('sheet-state', `Reading ${file.name}…`)
    try {
      if (file.size > MOST_BYTES) throw new Error('The file is over the limit of 64 MiB.')
      const options = chosenOptions()
      const bytes = new Uint8Array(await file.arrayBuffer())
      const { results, notes } = await worker.call((tasks) => tasks.preview(study, bytes, options))
      if (turn !== latest) return
      previewed = { bytes, options }
      setText('sheet-state', `${file.name} is read. Nothing has been sent.`)
      byId('notes').replaceChildren(...notes.map((note) => element('li', {}, note)))
      byId('own').replaceChildren(resultsView(results, { isJoint: false }))
      byId('preview').hidden = false
    } catch (error) {
      if (turn !== latest) return
      setText('sheet-state', `${file.name} can't be used as it is.`)
      setText('sheet-error', messageOf(error))
      offerChoices(messageOf(error))
    }
  }

  function choose(file: File): void {
    chosen = file
    mark.value = worksheet.value = ''
    byId('mark-field').hidden = byId('worksheet-field').hidden = true
    read(file)
  }

  async function submit(): Promise<void> {
    if (!previewed) return
    const { bytes, options } = previewed
    setText('sheet-error', '')
    await worker.call((tasks) => tasks.submit(bytes, options))
    byId('preview').hidden = byId('mark-field').hidden = byId('worksheet-field').hidden = true
    setText('sheet-state', '')
    onSubmitted()
    byId('sheet-title').focus()
  }

  onFiles('sheet-file', ([file]) => choose(file))
  onDrop(byId('drop'), choose)
  for (const select of [mark, worksheet])
    select.addEventListener('change', () => chosen && read(chosen))
  onClick('submit', submit, 'sheet-error')
  onClick('save-template', async () =>
    saveText(study.title, 'blank.csv', await worker.call((tasks) => tasks.templateCsv(study))),
  )
}

export function showInputState(status: Status, index: number): void {
  const { input, stage, contributors, fingerprint } = status
  byId('unverified').hidden = fingerprint !== undefined
  const isOpen = ['enrolling', 'making keys', 'collecting inputs'].includes(stage)
  const isLeftOut = !isOpen && !contributors.includes(index)
  setText('input-state', isLeftOut ? 'The study closed without your input.' : INPUT_STATES[input])
  byId('picker').hidden = byId('save-template').hidden = !isOpen || input === 'sent'
}

function chosenOptions(): SheetOptions {
  return {
    decimalMark: (mark.value || undefined) as SheetOptions['decimalMark'],
    worksheet: worksheet.value || undefined,
  }
}

/** The reader asks for these only in words: its errors carry no field that says so. */
function offerChoices(message: string): void {
  if (message.includes('Say whether the decimal mark')) byId('mark-field').hidden = false
  const listed = /^The worksheets (.*) each have the columns/.exec(message)?.[1]
  if (!listed) return
  const names = Array.from(listed.matchAll(/"(.*?)"(?=, "|$)/g), ([, name]) => name)
  worksheet.replaceChildren(
    new Option('Choose…', ''),
    ...names.map((name) => new Option(name, name)),
  )
  byId('worksheet-field').hidden = false
}

function onDrop(zone: HTMLElement, take: (file: File) => void): void {
  zone.addEventListener('dragover', () => zone.classList.add('over'))
  zone.addEventListener('dragleave', () => zone.classList.remove('over'))
  zone.addEventListener('drop', ({ dataTransfer }) => {
    zone.classList.remove('over')
    const files = [...(dataTransfer?.files ?? [])]
    if (files.length === 1) take(files[0])
    else setText('sheet-error', 'Drop one file, with all of your rows.')
  })
}
