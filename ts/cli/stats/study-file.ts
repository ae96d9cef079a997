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
      const message = `A study is a JSON file, and this is not valid JSON: ${cause.message}`
      throw new CipherloomError('INVALID_FILE', message, { cause })
    }
  })
}
