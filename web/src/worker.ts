/** The engine on a thread of its own. `worker-client.ts` starts and stops it. */

import { call, initSync } from "../generated/engine.js";
import type { FromWorker, ToWorker } from "./protocol";

function answer({ module, request }: ToWorker): FromWorker {
  try {
    initSync({ module });
    return { reply: call(request) };
  } catch (error) {
    return { refusal: error instanceof Error ? error.message : String(error) };
  }
}

onmessage = (event: MessageEvent<ToWorker>) => postMessage(answer(event.data));
