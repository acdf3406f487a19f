// Compiles the demo's Solidity into dist, so that users never load the compiler.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import solc from 'solc'

const SOURCES = 'ts-tasks/src/devnet'

for (const file of readdirSync(SOURCES).filter((name) => name.endsWith('.sol'))) {
  const name = file.replace('.sol', '')
  const input = {
    language: 'Solidity',
    sources: { [file]: { content: readFileSync(`${SOURCES}/${file}`, 'utf8') } },
    settings: {
      evmVersion: 'prague',
      optimizer: { enabled: true },
      // Otherwise a changed comment would change the code, and with it every block hash.
      metadata: { appendCBOR: false },
      outputSelection: { '*': { '*': ['abi', 'evm.deployedBytecode.object'] } },
    },
  }
  const { errors = [], contracts } = JSON.parse(solc.compile(JSON.stringify(input)))
  for (const { formattedMessage } of errors) console.error(formattedMessage)
  if (errors.length > 0) process.exit(1)
  const { abi, evm } = contracts[file][name]
  writeFileSync(`dist/${name}.json`, JSON.stringify({ abi, code: `0x${evm.deployedBytecode.object}` }))
}
