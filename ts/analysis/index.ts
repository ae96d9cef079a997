// cipherloom/analysis: decryption errors, failure rates and security of LWE encryption.
export { analyzeError, type Distribution, type ErrorAnalysis } from './lwe/analyze.js'
export type { Approximation } from './lwe/approximation.js'
export type { Noise } from './lwe/noise.js'
export { type ParameterSetName, parameterSetNames } from './lwe/parameter-sets.js'
export { resolveScheme, type Scheme } from './lwe/scheme.js'
