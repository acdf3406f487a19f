import { createKeccak } from 'hash-wasm'

const hasher = await createKeccak(256)

export const keccak = (bytes: Uint8Array): Uint8Array => hasher.init().update(bytes).digest('binary')

export const keccakHex = (bytes: Uint8Array): string => `0x${hasher.init().update(bytes).digest('hex')}`
