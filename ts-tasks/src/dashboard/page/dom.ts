export type Child = Node | string | false | null | undefined

/** The only way that the page builds elements. Strings become text nodes, so no text is ever read as HTML. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | undefined> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) made.setAttribute(name, value)
  made.append(...children.filter((child): child is Node | string => Boolean(child)))
  return made
}

export function button(
  attributes: Record<string, string>,
  onClick: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const made = element('button', { type: 'button', ...attributes }, ...children)
  made.addEventListener('click', onClick)
  return made
}

/** Text that depends on the time. `tick` keeps it current. */
export function ticking(text: () => string): HTMLElement {
  const made = element('span', { class: 'ticking' }, text())
  made.addEventListener('tick', () => made.replaceChildren(text()))
  return made
}

export function tick(): void {
  for (const span of document.querySelectorAll('.ticking')) span.dispatchEvent(new Event('tick'))
}
