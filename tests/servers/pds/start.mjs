// Starts a real PDS with an in-memory PLC directory, and prints its address.
// Run it with the folder from install-pds and the address of a stand-in AppView.
import dns from 'node:dns'
import net from 'node:net'
import { pathToFileURL } from 'node:url'

const [folder, appView] = process.argv.slice(2)

// Neither server has a host option, and both would listen on every interface.
const listen = net.Server.prototype.listen
net.Server.prototype.listen = function (where, ...rest) {
  const port = typeof where === 'object' ? where.port : where
  return listen.call(this, { port, host: '127.0.0.1' }, ...rest.filter((x) => typeof x === 'function'))
}

// Nothing outside this machine may be looked up.
const lookup = dns.lookup
dns.lookup = (host, ...rest) =>
  ['localhost', '127.0.0.1'].includes(host)
    ? lookup('127.0.0.1', ...rest)
    : rest.at(-1)(new Error(`${host} is not on loopback`))

const entry = `${folder}/node_modules/@atproto/dev-env/dist/network-no-appview.js`
const { TestNetworkNoAppView } = await import(pathToFileURL(entry))
const { pds } = await TestNetworkNoAppView.create({
  pds: {
    bskyAppViewUrl: appView,
    // The PDS sends requests for this name to the address above, without resolving it.
    bskyAppViewDid: 'did:web:api.bsky.app',
    modServiceUrl: 'http://127.0.0.1:9',
    crawlers: [],
  },
})
console.log(pds.url)
