/**
 * V8 optimises the WebAssembly of PGlite and the SQL parser as if the process would run for days. That takes a
 * third of a new console's processor time, and a test ends before it pays. With this, only what stays hot is.
 */
export const V8_FLAGS = ['--wasm-tiering-budget=200000000'];
