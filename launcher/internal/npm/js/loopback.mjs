// Keeps an adapter that ignores its API URL from reaching the real platform.
// It is no sandbox: native code, name look-ups and programs other than Node.js get past it.

import dgram from "node:dgram";
import dns from "node:dns/promises";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";

const { connect } = net.Socket.prototype;
const { CONFORM_PROXY, CONFORM_HOSTS = "" } = process.env;
const proxy = CONFORM_PROXY ? { host: "127.0.0.1", port: Number(new URL(CONFORM_PROXY).port) } : undefined;
const servedHosts = new Set(CONFORM_HOSTS.split(","));

/**
 * From now on, a socket to one of the platforms' hosts goes to conform's proxy, which serves it.
 * One to anywhere else but loopback fails before its name is looked up.
 */
export function confineToLoopback() {
  if (net.Socket.prototype.connect !== connect) return;
  // A client that knows of a proxy takes other paths than it does in production.
  for (const name of Object.keys(process.env)) {
    if (/^(https?|all)_proxy$/i.test(name)) delete process.env[name];
  }

  answerLookUpsOfServedHosts();

  /** @param {any[]} args */
  net.Socket.prototype.connect = function (...args) {
    const words = args.flat();
    const destination = streamDestination(words);
    if (isLoopback(destination)) return Reflect.apply(connect, this, args);
    if (proxy && servedHosts.has(destination.toLowerCase())) {
      return Reflect.apply(connect, this, [proxy, words.find((word) => typeof word === "function")]);
    }
    // While a socket is connecting its writes wait, so the refusal is its only error.
    Object.assign(this, { connecting: true });
    const error = refusal(destination);
    report(destination, () => this.destroy(error));
    return this;
  };

  for (const method of /** @type {const} */ (["connect", "send"])) {
    const original = dgram.Socket.prototype[method];
    /** @param {any[]} args */
    dgram.Socket.prototype[method] = function (...args) {
      const destination = args.slice(1).find(isAddress) ?? "localhost";
      if (isLoopback(destination)) return Reflect.apply(original, this, args);
      report(destination, () => {});
      throw refusal(destination);
    };
  }
}

/**
 * A client may check a host's address before it connects by name. It is given one from the range
 * that is set aside for tests, so that no name server is asked. No socket may go to that address.
 */
function answerLookUpsOfServedHosts() {
  const { lookup } = dns;
  const found = { address: "198.18.0.1", family: 4 };
  /** @type {(host: string, options?: any) => Promise<any>} */
  const answer = async (host, options) => {
    if (!proxy || !servedHosts.has(host.toLowerCase())) return lookup(host, options);
    return options?.all ? [found] : found;
  };
  dns.lookup = answer;
  syncBuiltinESMExports();
}

/**
 * Reads connect(options), connect(path) and connect(port, host).
 *
 * @param {any[]} args
 * @returns {string}
 */
function streamDestination([first, second]) {
  if (typeof first === "object") return first?.path || first?.host || "localhost";
  return [first, second].find(isAddress) ?? "localhost";
}

/**
 * A port may be a string too.
 *
 * @param {unknown} argument
 */
function isAddress(argument) {
  return typeof argument === "string" && !/^\d*$/.test(argument);
}

/** @param {string} host */
function isLoopback(host) {
  return host === "localhost" || host === "::1" || (net.isIPv4(host) && host.startsWith("127."));
}

/**
 * Has the proxy refuse the host too, since conform reports what that refuses.
 *
 * @param {string} destination
 * @param {() => void} done
 */
function report(destination, done) {
  if (!proxy) return void setImmediate(done);
  const host = net.isIPv6(destination) ? `[${destination}]` : destination.replace(/[^\w.-]/g, "_");
  const socket = new net.Socket().on("error", () => {}).on("close", done);
  Reflect.apply(connect, socket, [proxy]).resume().end(`CONNECT ${host} HTTP/1.1\r\n\r\n`);
}

/** @param {string} destination */
function refusal(destination) {
  const message = `conform refused a connection to ${destination}: an adapter under test may reach only loopback`;
  process.stderr.write(`${message}\n`);
  return Object.assign(new Error(message), { code: "ECONNREFUSED" });
}
