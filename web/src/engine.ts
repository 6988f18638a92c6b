/** Loads the WebAssembly engine, and calls it synchronously for work that takes under a frame. */

import instantiate, { call } from "../generated/engine.js";
import type { Kind, Reply, Request } from "./protocol";

/** Base64. `assemble.ts` fills it in. */
declare const GZIPPED_ENGINE: string;

/** Starts the engine, and returns its code, which workers can start too. */
export async function start(): Promise<WebAssembly.Module> {
  const gzipped = Uint8Array.from(atob(GZIPPED_ENGINE), (byte) => byte.charCodeAt(0));
  const stream = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const module = await WebAssembly.compile(await new Response(stream).arrayBuffer());
  await instantiate({ module_or_path: module });
  return module;
}

/** The reply to a request. A refusal is thrown, with a message for the user. */
export function ask<K extends Kind>(kind: K, request: Request<K>): Reply<K> {
  return JSON.parse(call(JSON.stringify({ kind, ...request }))) as Reply<K>;
}

export function freshSeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}
