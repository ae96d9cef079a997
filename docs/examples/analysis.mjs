// How many bits of a Lindner-Peikert ciphertext can go, and what does that cost in failures?
import { analyzeError, estimateSecurity, mostDroppedBits } from 'cipherloom/analysis'

const drum = analyzeError('LP', { method: 'drum', droppedBits: 3 })
console.log(drum.deviation.toFixed(2), drum.failureRate.toPrecision(4)) // 312.92 0.001112

const { approximation } = mostDroppedBits('LP', { method: 'round', failureRate: 0.01 })
console.log(approximation) // { method: 'round', droppedBits: 4 }

console.log(Math.floor(estimateSecurity('LP').classicalBits)) // 66
