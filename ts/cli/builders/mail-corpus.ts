// Reads labelled mail from the paths on a command line.
import { mailText } from '../../formats/mail/message.js'
import { invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { listMailFiles, type MailFile, readMailFile } from '../mail-files.js'

export interface Source {
  readonly label: string
  readonly path: string
}

export interface Skipped {
  readonly place: string
  readonly reason: string
}

type LabelledFile = MailFile & { readonly label: string }

/** Each file once, even if several paths lead to it. */
export async function listCorpus(sources: readonly Source[]): Promise<LabelledFile[]> {
  const files = new Map<string, LabelledFile>()
  for (const { label, path } of sources) {
    const found = await listMailFiles(path)
    if (found.length === 0) {
      throw invalidArgument(`${path} holds no mail. Give a folder of mails, a Maildir or an mbox.`)
    }
    for (const file of found) {
      const other = files.get(file.realPath)?.label ?? label
      if (other !== label) {
        throw invalidArgument(
          `${file.path} is given as both ${other} and ${label}. Give paths that don't overlap.`,
        )
      }
      files.set(file.realPath, { ...file, label })
    }
  }
  return [...files.values()]
}

/** One bad mail among thousands is skipped and reported. A label left with none is an error. */
export async function readCorpus(
  files: readonly LabelledFile[],
  onMail: (text: string, label: string, share: number) => void,
): Promise<Skipped[]> {
  const totalBytes = files.reduce((total, { size }) => total + size, 1)
  const skipped: (Skipped & { label: string })[] = []
  const labelsRead = new Set<string>()
  let bytesRead = 0
  for (const { path, label } of files) {
    for await (const { place, bytes } of readMailFile(path)) {
      bytesRead += bytes.length
      let reason = 'It is empty.'
      const text = await mailText(bytes).catch((error) => {
        if (!(error instanceof CipherloomError)) throw error
        reason = error.message
        return ''
      })
      if (text.trim()) {
        labelsRead.add(label)
        onMail(text, label, Math.min(1, bytesRead / totalBytes))
      } else skipped.push({ place, reason, label })
    }
  }
  const lost = skipped.find(({ label }) => !labelsRead.has(label))
  if (lost) {
    const message = `No ${lost.label} mail could be read. ${lost.place}: ${lost.reason}`
    throw new CipherloomError('INVALID_FILE', message)
  }
  return skipped.map(({ place, reason }) => ({ place, reason }))
}
