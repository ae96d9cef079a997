/** The library's limit, checked here so that a huge file is never read. */
const MOST_FILE_MIB = 8
const MOST_FILES = 20

/** Refuses the lot if one can't be stored as it is. */
export async function readTextFiles(files: readonly File[]): Promise<string[]> {
  if (files.length > MOST_FILES) throw new Error(`Choose at most ${MOST_FILES} files at a time.`)
  const huge = files.find(({ size }) => size > MOST_FILE_MIB * 2 ** 20)
  if (huge) throw new Error(`${huge.name} has more than ${MOST_FILE_MIB} MiB. Split it.`)
  return Promise.all(files.map(readText))
}

async function readText(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer())
  try {
    // Zeros are valid UTF-8, but mean a binary file or UTF-16, whose words would never be found.
    if (!bytes.includes(0)) return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {}
  throw new Error(`${file.name} is not plain text in UTF-8. Save it as that, and open it again.`)
}
