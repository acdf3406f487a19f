/** As much of Docker's HTTP API as DockerOperator calls. `run(command)` stands for the container. */
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

export async function startDockerEngine(run) {
  const containers = []
  const at = (path) => containers[/containers\/(\d+)/.exec(path)?.[1]]

  async function start(container) {
    const { all, exitCode } = await run(container.created.Cmd)
    const output = Buffer.from(`${all}\n`)
    const header = Buffer.from([1, 0, 0, 0, 0, 0, 0, 0])
    header.writeUInt32BE(output.length, 4)
    container.attached.end(Buffer.concat([header, output]))
    return { StatusCode: exitCode }
  }

  async function answer(request) {
    const [path, container] = [request.url.split('?')[0], at(request.url)]
    if (path.endsWith('/version')) return { ApiVersion: '1.47' }
    if (path.endsWith('/images/json')) return [{ Id: 'image' }]
    if (path.endsWith('/containers/json')) {
      const [label] = JSON.parse(new URLSearchParams(request.url.split('?')[1]).get('filters')).label
      return containers.flatMap(({ created, isRemoved }, Id) =>
        label in created.Labels && !isRemoved ? { Id: String(Id) } : [],
      )
    }
    if (path.endsWith('/create')) return { Id: String(containers.push({ created: await json(request) }) - 1) }
    if (path.endsWith('/json')) return { Config: { Tty: false } }
    if (path.endsWith('/wait')) return container.exit
    if (path.endsWith('/start')) container.exit = start(container)
    if (request.method === 'DELETE') container.isRemoved = true
    return {}
  }

  const server = createServer(async (request, response) =>
    response.end(request.url.endsWith('/_ping') ? 'OK' : JSON.stringify(await answer(request))),
  )
  server.on('upgrade', (request, socket) => {
    at(request.url).attached = socket
    socket.write('HTTP/1.1 101 UPGRADED\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    containers,
    host: `tcp://127.0.0.1:${server.address().port}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  }
}
