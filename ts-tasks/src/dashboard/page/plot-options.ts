import type { BarSeriesOption, LineSeriesOption } from 'echarts/charts'
import type { EChartsCoreOption } from 'echarts/core'
import type { Plot } from '../definitions/card.js'
import { element } from './dom.js'
import { format, formatTick } from './format.js'
import type { Point, Series } from './series.js'
import { themeColor } from './theme.js'

export interface Coloured extends Series {
  color: string
}

const MOST_DOTS = 40

export function swatch(color: string): HTMLElement {
  const made = element('i', { class: 'swatch' })
  made.style.background = color
  return made
}

function line(
  { values, color }: Coloured,
  points: Point[],
  isAlone: boolean,
  bridgesGaps: boolean,
): LineSeriesOption {
  const hollow = {
    symbolSize: 8,
    itemStyle: { color: themeColor('card'), borderColor: color, borderWidth: 2 },
  }
  const isLonely = (i: number) => values[i - 1] == null && values[i + 1] == null
  const fade = [
    { offset: 0, color: `${color}38` },
    { offset: 1, color: `${color}00` },
  ]
  return {
    type: 'line',
    color,
    symbol: 'circle',
    showAllSymbol: true,
    connectNulls: bridgesGaps,
    lineStyle: { width: 2 },
    areaStyle: isAlone
      ? { color: { type: 'linear', x: 0, y: 0, x2: 0, y2: 1, colorStops: fade }, origin: 'start' }
      : undefined,
    emphasis: { disabled: true },
    data: values.map((value, i) => ({
      value,
      ...(points[i]?.note ? hollow : { symbolSize: points.length <= MOST_DOTS || isLonely(i) ? 4 : 0 }),
    })),
  }
}

function bars({ values, color }: Coloured, points: Point[], plot: Plot): BarSeriesOption {
  const isSigned = plot.type === 'row' && plot.y[0].format === 'amount'
  return {
    type: 'bar',
    color,
    stack: 'all',
    barMaxWidth: plot.type === 'row' ? 24 : 72,
    barCategoryGap: '25%',
    data: values.map((value, i) => ({
      value,
      itemStyle: {
        opacity: points[i]?.note ? 0.4 : 1,
        color: isSigned ? themeColor((value ?? 0) < 0 ? 'bad' : 'good') : color,
      },
    })),
  }
}

/** An element, because ECharts would read a string as HTML. */
function tooltip(plot: Plot, point: Point, series: Coloured[], place: number): HTMLElement {
  const lines = series
    .filter(({ values }) => values[place] !== null)
    .map(({ name, color, values }) =>
      element(
        'div',
        { class: 'tip-line' },
        swatch(color),
        element('bdi', { class: 'text' }, name),
        element('b', {}, format(values[place], plot.y[0].format)),
      ),
    )
  return element(
    'div',
    { class: 'tip' },
    element('bdi', { class: 'text' }, point.title),
    point.note && element('div', { class: 'wary' }, point.note),
    ...lines,
  )
}

export function plotOptions(
  plot: Plot,
  points: Point[],
  series: Coloured[],
  isHourly: boolean,
): EChartsCoreOption {
  // An hour or a series without a row was quiet. Any other hole is unknown, and breaks the line.
  const bridgesGaps = isHourly || plot.series !== undefined
  const isRow = plot.type === 'row'
  const labels = { color: themeColor('faint'), fontSize: 11, hideOverlap: true }
  const categories = {
    type: 'category',
    data: points.map(({ tick }) => tick),
    inverse: isRow,
    axisTick: { show: false },
    axisLine: { lineStyle: { color: themeColor('line') } },
    axisLabel: isRow
      ? {
          ...labels,
          color: themeColor('text'),
          fontSize: 12,
          width: Math.min(190, innerWidth * 0.3),
          overflow: 'truncate',
          interval: 0,
        }
      : { ...labels, textMargin: [0, 14] },
  }
  // Beside bars that lie down, a second axis lists their values.
  const figures = {
    ...categories,
    data: series[0]?.values.map((value) => format(value, plot.y[0].format, true)),
    axisLine: { show: false },
    axisPointer: { show: false },
  }
  const amounts = {
    type: 'value',
    scale: plot.type === 'line',
    splitNumber: 4,
    minInterval: plot.y[0].format === 'count' ? 1 : undefined,
    splitLine: { lineStyle: { color: themeColor('line') } },
    axisLabel: { ...labels, formatter: (value: number) => formatTick(value, plot.y[0].format) },
  }
  return {
    animation: false,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    grid: {
      left: 2,
      right: 10,
      top: 10,
      bottom: 2,
      outerBoundsMode: 'same',
      outerBoundsContain: 'axisLabel',
    },
    xAxis: isRow ? amounts : categories,
    yAxis: isRow ? [categories, figures] : amounts,
    tooltip: {
      trigger: 'axis',
      confine: true,
      axisPointer: { type: plot.type === 'line' ? 'line' : 'shadow' },
      backgroundColor: themeColor('card'),
      borderColor: themeColor('line'),
      formatter: ([{ dataIndex }]: [{ dataIndex: number }]) =>
        tooltip(plot, points[dataIndex] as Point, series, dataIndex),
    },
    series: series.map((one) =>
      plot.type === 'line' ? line(one, points, series.length === 1, bridgesGaps) : bars(one, points, plot),
    ),
  }
}
