// Outside Node, package.json maps '#ws' to this file, so that bundlers never see the package `ws`.
export const WebSocket = undefined
