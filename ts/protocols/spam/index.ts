// cipherloom/spam: a server scores mail that it can't read, and the recipient gets the verdict.
export { type CompileOptions, compile, type SpamService } from './compile.js'
export { Filter, type FilterJson, type Verdict } from './filter/filter.js'
export { readMail } from './filter/read-mail.js'
export { type LabelledMail, type TrainOptions, train } from './filter/train.js'
export type { ConnectOptions } from './line.js'
export type { Plan } from './manifest.js'
export type { ReceivedMail } from './open-mail.js'
export {
  createRecipient,
  loadRecipient,
  type Recipient,
  type RecipientOptions,
} from './recipient.js'
export { type Receipt, send } from './send.js'
