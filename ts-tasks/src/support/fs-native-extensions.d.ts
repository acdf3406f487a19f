// The package has types of its own from 1.6, which crashes Node 20.
declare module 'fs-native-extensions' {
  export function tryLock(fd: number, options?: { shared?: boolean }): boolean
}
