// Runs a staged module on Node or on JavaScriptCore's shell, with the two calls of WASI that
// the driver imports. It writes one buffer at a time.
"use strict";

function onNode() {
  const fs = require("fs");
  return {
    binary: fs.readFileSync(process.argv[2]),
    write: (bytes) => fs.writeSync(1, bytes),
    now: process.hrtime.bigint,
  };
}

function onShell(path) {
  const origin = preciseTime();
  return {
    binary: readFile(path, "binary"),
    write: (bytes) => (writeFile("/dev/stdout", bytes), bytes.length),
    now: () => BigInt(Math.round((preciseTime() - origin) * 1e9)),
  };
}

const system = typeof process === "object" ? onNode() : onShell(globalThis.arguments[0]);

const instance = new WebAssembly.Instance(new WebAssembly.Module(system.binary), {
  wasi_snapshot_preview1: {
    fd_write(_descriptor, list, _count, written) {
      const start = memory.getUint32(list, true);
      const size = memory.getUint32(list + 4, true);
      memory.setUint32(written, system.write(new Uint8Array(memory.buffer, start, size)), true);
      return 0;
    },
    clock_time_get(_clock, _precision, time) {
      memory.setBigUint64(time, system.now(), true);
      return 0;
    },
  },
});
const memory = new DataView(instance.exports.memory.buffer); // it never grows
instance.exports._start();
