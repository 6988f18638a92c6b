/** Times the engines on 10×10 boards, in this browser. */

import { part, setEnabled, setText } from "../dom";
import type { Engine, Timing } from "../protocol";
import type { Store } from "../store";
import type { WorkerClient } from "../worker-client";

const ENGINES: Engine[] = ["naive", "sweep", "sliced", "direct"];

function rounded(number: number): string {
  return number.toLocaleString("en", { maximumSignificantDigits: 3 });
}

function duration(nanoseconds: number): string {
  if (nanoseconds >= 1e6) return `${rounded(nanoseconds / 1e6)} ms`;
  return nanoseconds >= 1e3 ? `${rounded(nanoseconds / 1e3)} µs` : `${rounded(nanoseconds)} ns`;
}

async function measure(worker: WorkerClient): Promise<string> {
  let naive: Timing | undefined;
  for (const engine of ENGINES) {
    const timing = await worker.run("time", { engine });
    naive ??= timing;
    if (timing.counts.join() !== naive.counts.join()) throw new Error("the engines disagree");
    part(`time-${engine}`).dataset.nanoseconds = String(timing.nanoseconds);
    setText(part(`time-${engine}`), duration(timing.nanoseconds));
    setText(part(`ratio-${engine}`), `${rounded(naive.nanoseconds / timing.nanoseconds)}×`);
  }
  return `All four gave the same answers, on one thread. They used ${naive?.backend}, the browser's instructions that work on 128 bits at once.`;
}

export function mountSpeed(store: Store, worker: WorkerClient): void {
  const button = part("measure");
  button.onclick = async () => {
    if (worker.busy) return;
    setEnabled(button, false);
    setText(part("speed-note"), "Timing…");
    const note = await measure(worker).catch((error: unknown) => store.fail(error));
    setText(part("speed-note"), note ?? "");
    setEnabled(button, true);
  };
}
