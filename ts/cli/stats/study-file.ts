import { checkStudy, type Study } from '../../protocols/statistics/study/definition.js'
import { CipherloomError } from '../../runtime/errors.js'
import { aboutFile, readText } from '../files.js'

export async function readStudyFile(path: string): Promise<Study> {
  const text = await readText(path)
  return aboutFile(path, () => {
    try {
      return checkStudy(JSON.parse(text))
    } catch (cause) {
      if (!(cause instanceof SyntaxError)) throw cause
      const message = `A study is a JSON file, and this is not valid JSON: ${withLine(cause.message, text)}`
      throw new CipherloomError('INVALID_FILE', message, { cause })
    }
  })
}

/** Before version 22, Node gives only the position. */
function withLine(message: string, text: string): string {
  return message.replace(
    /position (\d+)$/,
    (_, at) => `line ${text.slice(0, Number(at)).split('\n').length}`,
  )
}
