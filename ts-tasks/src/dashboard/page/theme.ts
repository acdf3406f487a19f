const KEY = 'ethlake-theme'
const SERIES_COLORS = 8
const systemIsDark = matchMedia('(prefers-color-scheme: dark)')
const root = document.documentElement

/** A colour of style.css. */
export const themeColor = (name: string): string =>
  getComputedStyle(root).getPropertyValue(`--${name}`).trim()
export const seriesColor = (index: number): string => themeColor(`series-${index % SERIES_COLORS}`)

export const isDark = (): boolean => root.dataset.theme === 'dark'

/** Some browsers refuse storage to a local file. The choice then lasts until the page is closed. */
function withStorage<T>(action: (storage: Storage) => T): T | undefined {
  try {
    return action(localStorage)
  } catch {
    return undefined
  }
}

export function toggleTheme(): void {
  const theme = isDark() ? 'light' : 'dark'
  root.dataset.theme = theme
  withStorage((storage) => storage.setItem(KEY, theme))
}

/** Takes the reader's choice, or else follows the system. */
export function followTheme(onChange: () => void): void {
  const apply = () => {
    root.dataset.theme =
      withStorage((storage) => storage.getItem(KEY)) ?? (systemIsDark.matches ? 'dark' : 'light')
  }
  apply()
  systemIsDark.addEventListener('change', () => {
    apply()
    onChange()
  })
}
