// Rewrites the column tables of docs/datasets.md from the datasets' declarations. With --check, only compares.
import { readFileSync, writeFileSync } from 'node:fs'
import type { Column } from '../ts-tasks/src/datasets/dataset.js'
import { DATASETS } from '../ts-tasks/src/datasets/index.js'
import { sqlType } from '../ts-tasks/src/warehouse/schema.js'

const PAGE = 'docs/datasets.md'
const MARKER =
  '<!-- "npm run docs" writes everything below from the declarations in ts-tasks/src/datasets. -->'

const sections = DATASETS.map(({ name, aliases, about, key, columns }) => {
  const code = (names: string[]) => names.map((each) => `\`${each}\``).join(', ')
  const rows = (columns as Column[]).map(
    (column) =>
      `| \`${column.name}\`${column.optIn ? ' †' : ''} | ${column.type} | ${sqlType(column)} | ${column.about} |`,
  )
  return [
    `## ${name}\n`,
    `One row per ${about}. Key: ${code(key)}.${aliases.length > 0 ? ` Also called ${code(aliases)}.` : ''}\n`,
    '| Column | Type | In ClickHouse | Meaning |',
    '| --- | --- | --- | --- |',
    ...rows,
  ].join('\n')
})

const current = readFileSync(PAGE, 'utf8')
const next = `${current.split(MARKER)[0]}${MARKER}\n\n${sections.join('\n\n')}\n`
if (!process.argv.includes('--check')) writeFileSync(PAGE, next)
else if (next !== current) throw new Error(`${PAGE} is out of date. Use "npm run docs".`)
