import { CipherloomError } from '../../runtime/errors.js'

export function damagedFile(cause?: unknown): CipherloomError {
  return new CipherloomError(
    'INVALID_FILE',
    'The file is not an ONNX model, or is damaged or cut short. Export the model as .onnx again.',
    { cause },
  )
}

/** The model breaks ONNX's own rules. */
export function invalid(message: string): CipherloomError {
  return new CipherloomError('INVALID_FILE', message)
}

/** The model is valid ONNX, but can't be evaluated under encryption. */
export function unsupported(message: string): CipherloomError {
  return new CipherloomError('UNSUPPORTED_MODEL', message)
}

export function tooLarge(message: string): CipherloomError {
  return new CipherloomError('MODEL_TOO_LARGE', message)
}
