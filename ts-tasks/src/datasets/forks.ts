export const MAINNET = { byzantiumBlock: 4_370_000, istanbulBlock: 9_069_000, osakaTime: 1_764_798_551 }
