import { BarChart, LineChart } from 'echarts/charts'
import { GridComponent, TooltipComponent } from 'echarts/components'
import { getInstanceByDom, init, use } from 'echarts/core'
import { CanvasRenderer } from 'echarts/renderers'
import type { Plot } from '../definitions/card.js'
import type { Row } from '../snapshot.js'
import { button, element } from './dom.js'
import { plotOptions, swatch } from './plot-options.js'
import { lineUp } from './series.js'
import { seriesColor } from './theme.js'

use([BarChart, LineChart, GridComponent, TooltipComponent, CanvasRenderer])

const cleanUps: (() => void)[] = []

export function disposePlots(): void {
  for (const cleanUp of cleanUps.splice(0)) cleanUp()
}

export function plot(title: string, chart: Plot, rows: Row[]): HTMLElement {
  const { points, series: plain } = lineUp(chart, rows)
  const series = plain.map((one, i) => ({ ...one, color: seriesColor(i) }))
  const hidden = new Set<string>()
  const area = element('div', { class: 'plot', role: 'img', 'aria-label': `Chart: ${title}` })

  function draw() {
    const drawn = getInstanceByDom(area) ?? init(area)
    const shown = series.filter(({ name }) => !hidden.has(name))
    drawn.resize()
    drawn.setOption(plotOptions(chart, points, shown, rows[0]?.per === 'hour'), true)
  }
  // It also fires once the area has been laid out.
  const observer = new ResizeObserver(draw)
  observer.observe(area)
  cleanUps.push(() => {
    observer.disconnect()
    getInstanceByDom(area)?.dispose()
  })

  const keys = series.map(({ name, color }) => {
    const key = button(
      { 'aria-pressed': 'true' },
      () => {
        if (!hidden.delete(name)) hidden.add(name)
        key.setAttribute('aria-pressed', String(!hidden.has(name)))
        draw()
      },
      swatch(color),
      element('bdi', { class: 'text' }, name),
    )
    return key
  })
  const partial = points.find(({ note }) => note)?.note.toLowerCase()
  const mark =
    partial &&
    element('span', { class: 'mark' }, `${chart.type === 'line' ? 'Hollow point' : 'Faded bar'}: ${partial}`)
  const hasKeys = chart.series !== undefined || series.length > 1
  return element(
    'div',
    { class: 'figure' },
    area,
    element('div', { class: 'legend' }, ...(hasKeys ? keys : []), mark),
  )
}
