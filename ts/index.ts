export { CipherloomError, type ErrorCode } from './runtime/errors.js'
