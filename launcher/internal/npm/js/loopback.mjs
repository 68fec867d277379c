// Keeps an adapter that ignores its API URL from reaching the real platform.
// It is no sandbox: native code and child processes get past it.

import dgram from "node:dgram";
import net from "node:net";

/** From now on, a socket to anywhere but loopback fails before its name is looked up. */
export function confineToLoopback() {
  // A proxy on loopback would carry requests out.
  for (const name of Object.keys(process.env)) {
    if (/^(https?|all)_proxy$/i.test(name)) delete process.env[name];
  }

  const { connect } = net.Socket.prototype;
  /** @param {any[]} args */
  net.Socket.prototype.connect = function (...args) {
    const destination = streamDestination(args.flat());
    if (isLoopback(destination)) return Reflect.apply(connect, this, args);
    // While a socket is connecting its writes wait, so the refusal is its only error.
    Object.assign(this, { connecting: true });
    setImmediate((error) => this.destroy(error), refuse(destination));
    return this;
  };

  for (const method of /** @type {const} */ (["connect", "send"])) {
    const original = dgram.Socket.prototype[method];
    /** @param {any[]} args */
    dgram.Socket.prototype[method] = function (...args) {
      const destination = args.slice(1).find(isAddress) ?? "localhost";
      if (!isLoopback(destination)) throw refuse(destination);
      return Reflect.apply(original, this, args);
    };
  }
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

/** @param {string} destination */
function refuse(destination) {
  const message = `conform refused a connection to ${destination}: an adapter under test may reach only loopback`;
  process.stderr.write(`${message}\n`);
  return Object.assign(new Error(message), { code: "ECONNREFUSED" });
}
