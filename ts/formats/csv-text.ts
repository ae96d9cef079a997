// What the readers of inputs and of sheets share. Each chooses the delimiter in its own way.
import Papa from 'papaparse'

/** Gives the text one kind of line end, and blanks a first line such as Excel's "sep=;". */
export function prepareCsv(file: string): { text: string; declared?: string } {
  const text = file.replace(/\r\n?/g, '\n')
  const line = /^"?sep=([\t;|, ])"?(?=\n)/i.exec(text)
  return line ? { text: text.slice(line[0].length), declared: line[1] } : { text }
}

/** Visits the untrimmed cells of each row of a prepared text, for as long as `visit` returns true. */
export function eachCsvRow(
  text: string,
  delimiter: string,
  visit: (cells: string[], hasStrayQuote: boolean) => boolean,
): void {
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    // The fast mode splits the whole text into lines first.
    fastMode: false,
    step: ({ data, errors }, parser) => {
      if (!visit(data, errors.length > 0)) parser.abort()
    },
  })
}
