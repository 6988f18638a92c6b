/** The main thread's handle on a Web Worker, which runs requests that would block the page. */

import type { Answer, FromWorker, Kind, Reply, Request, ToWorker } from "./protocol";

/** `worker.ts`, bundled. `assemble.ts` fills it in. */
declare const WORKER_SOURCE: string;

const WORKER_URL: string = URL.createObjectURL(
  new Blob([WORKER_SOURCE], { type: "text/javascript" }),
);

/** Runs one request at a time. */
export class WorkerClient {
  private worker: Worker | null = null;
  busy: boolean = false;

  constructor(private readonly module: WebAssembly.Module) {}

  /** Starts a request, and cancels any that is running. A cancelled request never settles. */
  run<K extends Kind>(
    kind: K,
    request: Request<K>,
    onProgress?: (best: Answer) => void,
  ): Promise<Reply<K>> {
    this.stop();
    const worker = (this.worker ??= new Worker(WORKER_URL));
    this.busy = true;
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (typeof data === "string") return onProgress?.(JSON.parse(data) as Answer);
        this.busy = false;
        if ("reply" in data) resolve(JSON.parse(data.reply) as Reply<K>);
        else reject(new Error(data.refusal));
      };
      worker.onerror = () => {
        this.stop();
        reject(new Error("this browser did not start the page's worker"));
      };
      const message: ToWorker = {
        module: this.module,
        request: JSON.stringify({ kind, ...request }),
      };
      worker.postMessage(message);
    });
  }

  /** A busy worker reads no messages, so it is ended, and the next request starts another. */
  stop(): void {
    if (!this.busy || !this.worker) return;
    this.worker.onmessage = null;
    this.worker.onerror = null;
    this.worker.terminate();
    this.worker = null;
    this.busy = false;
  }
}
