import { byId, element, setText } from '../shared/dom.js'
import { formatBytes } from '../shared/format.js'
import { onFiles } from '../shared/inputs.js'
import { excerptOf } from './excerpt.js'
import { SAMPLES } from './samples.js'

/** The library's limit, checked here so that a huge file is never read. */
const MOST_FILE_MIB = 16

const draft = byId<HTMLTextAreaElement>('draft')
let openedFile: Uint8Array | undefined

export const currentMail = (): string | Uint8Array => openedFile ?? draft.value

export function setUpSender(onFile: (file: File) => void): void {
  for (const [name, text] of Object.entries(SAMPLES)) {
    const onclick = () => showDraft(text)
    byId('samples').append(element('button', { type: 'button', onclick }, name))
  }
  draft.addEventListener('input', markSample)
  onFiles('file', ([file]) => onFile(file), 'open')
  byId('close').addEventListener('click', () => {
    showDraft('')
    draft.focus()
  })
  showDraft(Object.values(SAMPLES)[0])
}

export async function openFile(
  file: File,
  readMail: (bytes: Uint8Array) => Promise<string>,
): Promise<void> {
  if (file.size > MOST_FILE_MIB * 2 ** 20) {
    throw new Error(`A mail may have at most ${MOST_FILE_MIB} MiB. Choose a smaller file.`)
  }
  const bytes = new Uint8Array(await file.arrayBuffer())
  showDraft(excerptOf(await readMail(bytes)), bytes)
  setText(
    'file-note',
    `This is the text of ${file.name}. The whole file (${formatBytes(file.size)}) is sent.`,
  )
}

function showDraft(text: string, file?: Uint8Array): void {
  openedFile = file
  draft.value = text
  draft.readOnly = !!file
  byId('opened').hidden = !file
  setText('file-note', '')
  markSample()
}

function markSample(): void {
  const mail = currentMail()
  for (const [at, text] of Object.values(SAMPLES).entries()) {
    byId('samples').children[at].setAttribute('aria-pressed', String(text === mail))
  }
}
