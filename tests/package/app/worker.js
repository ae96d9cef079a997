import { sum } from './sum.js'

self.onmessage = async ({ data }) => self.postMessage(await sum(...data).catch(String))
