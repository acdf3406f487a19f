import { basename, resolve } from 'node:path'
import { CsvError, type Info, parse } from 'csv-parse/sync'
import { UsageError } from '../support/errors.js'
import { log } from '../support/log.js'
import { packagePath } from '../support/paths.js'
import type { Project } from './project.js'
import { readConfigText } from './text-file.js'

export interface Label {
  /** Lower case. */
  address: string
  name: string
  category: string
  source: string
}

interface Row {
  line: number
  cells: string[]
}

const COLUMNS = ['address', 'name', 'category', 'source']
const LONGEST_CELL = 200
const HEADER = /^(?:.*?[,;\t])??[ "]*address[ "]*(?:[,;\t].*)?$/im

const shown = (text: string) => JSON.stringify(text.slice(0, 80))

/** The header and the rows below it. A title or Excel's `sep=` line may stand above. */
function readRows(file: string, text: string): Row[] {
  const header = HEADER.exec(text)
  const above = text.slice(0, header?.index)
  if (!header || /0x[0-9a-f]{40}/i.test(above))
    throw new UsageError(`${file} does not begin with a header. Make its first line address,name,category.`)
  const linesAbove = above.split('\n').length - 1
  const [, after, before] = /address[ "]*([,;\t])|([,;\t])[ "]*address[ "]*$/i.exec(header[0]) ?? []
  const rows: Row[] = []
  let linesRead = 0
  const keep = (cells: string[], { lines }: Info) => {
    const tidy = cells.map((cell) => cell.replace(/\s+/g, ' ').trim())
    if (tidy.some(Boolean)) rows.push({ line: linesAbove + linesRead + 1, cells: tidy })
    linesRead = lines
    return null
  }
  try {
    parse(text.slice(header.index), {
      delimiter: after ?? before ?? ',',
      trim: true,
      relax_column_count: true,
      on_record: keep,
    })
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    throw new UsageError(
      `${file} line ${linesAbove + linesRead + 1} has a stray quote. Put the whole value in quotes, and double those inside it.`,
    )
  }
  return rows
}

function readColumns(file: string, { line, cells }: Row): string[] {
  const columns = cells.map((cell) => cell.toLowerCase().replace(/^label$/, 'name'))
  const fault = (problem: string) => new UsageError(`${file} line ${line} ${problem}`)
  if (!columns.includes('name')) throw fault('has no column "name". Use address,name,category.')
  const repeated = COLUMNS.find((name) => columns.indexOf(name) !== columns.lastIndexOf(name))
  if (repeated) throw fault(`has two columns for the ${repeated}. Keep one.`)
  const unused = cells.filter((cell, i) => cell && !COLUMNS.includes(columns[i] ?? ''))
  if (unused.length > 0) log(`${file}: not using the columns ${unused.map(shown).join(', ')}`)
  return columns
}

/** A category left out is empty. */
function readLabel(file: string, columns: string[], { line, cells }: Row): Label {
  const fault = (problem: string) => new UsageError(`${file} line ${line} ${problem}`)
  if (cells.some((cell, i) => cell && !columns[i]))
    throw fault('has a value under no heading. Put quotes around a name that has a comma in it.')
  const [address = '', name = '', category = '', source = ''] = COLUMNS.map((column) => {
    const cell = cells[columns.indexOf(column)] ?? ''
    if (cell.includes('\uFFFD')) throw fault('is not UTF-8. Save the file as "CSV UTF-8".')
    if (cell.length > LONGEST_CELL || /\p{Cc}/u.test(cell))
      throw fault(`has the ${column} ${shown(cell)}. Give plain text of up to ${LONGEST_CELL} characters.`)
    return cell
  })
  if (!/^0x[0-9a-f]{40}$/i.test(address))
    throw fault(`has the address ${shown(address)}. Give 0x and 40 hex digits.`)
  if (!name) throw fault(`has no name for ${address}. Give one, or delete the line.`)
  return {
    address: address.toLowerCase(),
    name,
    category: category.toLowerCase(),
    source: source || basename(file),
  }
}

async function readLabels(file: string): Promise<Map<string, Label>> {
  const text = await readConfigText(file)
  if (text === undefined)
    throw new UsageError(`There is no file ${resolve(file)}. Create it, or change "labels" in ethlake.yaml.`)
  const [header, ...rows] = readRows(file, text.replace(/\r+\n?/g, '\n')) as [Row, ...Row[]]
  const columns = readColumns(file, header)
  const labels = new Map<string, Label>()
  const lines = new Map<string, number>()
  for (const row of rows) {
    const label = readLabel(file, columns, row)
    const earlier = labels.get(label.address)
    if (!earlier) {
      labels.set(label.address, label)
      lines.set(label.address, row.line)
    } else if (earlier.name !== label.name || earlier.category !== label.category) {
      throw new UsageError(
        `${file} lines ${lines.get(label.address)} and ${row.line} give ${label.address} different labels. Keep one.`,
      )
    }
  }
  return labels
}

/** The built-in labels and the project's, which win. One for each address, in order of address. */
export async function loadLabels(project: Pick<Project, 'labels'>): Promise<Label[]> {
  const labels = await readLabels(packagePath('dbt', 'labels.csv'))
  for (const [address, label] of project.labels ? await readLabels(project.labels) : []) {
    labels.set(address, { ...label, category: label.category || (labels.get(address)?.category ?? 'other') })
  }
  return [...labels.values()].sort((a, b) => (a.address < b.address ? -1 : 1))
}
