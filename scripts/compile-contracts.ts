// Compiles the demo's Solidity into dist and adds Uniswap's bytecode, so that users load neither compiler nor packages.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import solc from 'solc'

const SOURCES = 'ts-tasks/src/devnet/contracts'
const UNISWAP = {
  UniswapV2Factory: '@uniswap/v2-core/build/UniswapV2Factory.json',
  UniswapV2Pair: '@uniswap/v2-core/build/UniswapV2Pair.json',
  UniswapV3Factory: '@uniswap/v3-core/artifacts/contracts/UniswapV3Factory.sol/UniswapV3Factory.json',
  UniswapV3Pool: '@uniswap/v3-core/artifacts/contracts/UniswapV3Pool.sol/UniswapV3Pool.json',
  PoolManager: '@uniswap/v4-core/out/PoolManager.sol/PoolManager.json',
}

const artifact = (abi: unknown, bytecode: string) => ({ abi, bytecode: bytecode.replace(/^(0x)?/, '0x') })

const files = readdirSync(SOURCES)
const input = {
  language: 'Solidity',
  sources: Object.fromEntries(
    files.map((file) => [file, { content: readFileSync(`${SOURCES}/${file}`, 'utf8') }]),
  ),
  settings: {
    evmVersion: 'cancun',
    // Otherwise a changed comment would change the code, and with it every block hash.
    metadata: { appendCBOR: false },
    optimizer: { enabled: true },
    outputSelection: { '*': { '*': ['abi', 'evm.bytecode.object'] } },
  },
}
const { errors = [], contracts } = JSON.parse(solc.compile(JSON.stringify(input)))
for (const { formattedMessage } of errors) console.error(formattedMessage)
if (errors.length > 0) process.exit(1)

const own = files.flatMap((file) => {
  const name = file.replace('.sol', '')
  const compiled = contracts[file][name]
  return compiled ? [[name, artifact(compiled.abi, compiled.evm.bytecode.object)]] : []
})
const uniswap = Object.entries(UNISWAP).map(([name, path]) => {
  const { abi, bytecode } = createRequire(import.meta.url)(path)
  return [name, artifact(abi, bytecode.object ?? bytecode)]
})
writeFileSync('dist/demo-contracts.json', JSON.stringify(Object.fromEntries([...own, ...uniswap])))
