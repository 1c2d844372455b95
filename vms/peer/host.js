// Runs a staged module on Node or on JavaScriptCore's shell, with the three calls of WASI that
// driver.c imports. The driver passes one buffer at a time, and reads only empty lines.
"use strict";

function onNode() {
  const fs = require("fs");
  return {
    binary: fs.readFileSync(process.argv[2]),
    read: (bytes) => fs.readSync(0, bytes),
    write: (bytes) => fs.writeSync(1, bytes),
    now: process.hrtime.bigint,
  };
}

function onShell(path) {
  const origin = preciseTime();
  return {
    binary: readFile(path, "binary"),
    read: () => readline().length + 1,
    write: (bytes) => (writeFile("/dev/stdout", bytes), bytes.length),
    now: () => BigInt(Math.round((preciseTime() - origin) * 1e9)),
  };
}

const system = typeof process === "object" ? onNode() : onShell(globalThis.arguments[0]);

const transfer = (move) => (_descriptor, list, _count, done) => {
  const start = memory.getUint32(list, true);
  const size = memory.getUint32(list + 4, true);
  memory.setUint32(done, move(new Uint8Array(memory.buffer, start, size)), true);
  return 0;
};

const instance = new WebAssembly.Instance(new WebAssembly.Module(system.binary), {
  wasi_snapshot_preview1: {
    fd_read: transfer(system.read),
    fd_write: transfer(system.write),
    clock_time_get(_clock, _precision, time) {
      memory.setBigUint64(time, system.now(), true);
      return 0;
    },
  },
});
const memory = new DataView(instance.exports.memory.buffer); // it never grows
instance.exports._start();
