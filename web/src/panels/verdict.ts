/** The headline above the board, and the answer's details below it. */

import { plannedMove, scoreOf } from "../answers";
import { make, part, setEnabled, setText } from "../dom";
import { hasTracks } from "../lock";
import { type Answer, hasCosts } from "../protocol";
import type { View } from "../sheet";
import type { Store } from "../store";
import { amountText, counted, movesText, placeText } from "../words";
import { showsFaults } from "./faces";

/** The list of presses is cut to this length until the user asks for all of them. */
const MAX_LISTED: number = 40;

interface Verdict {
  headline: string;
  note: string;
  tone: "proved" | "open" | "impossible" | "plain";
}

function ofClosest(best: Answer, { rules }: View, doubt: string): Verdict {
  const wrong = `${counted(best.wrong.length, "cell stays", "cells stay")} wrong`;
  const moves = movesText(best.count, rules);
  const cost =
    hasCosts(rules) && best.count > 0 ? `, at a cost of ${best.cost.toLocaleString("en")}` : "";
  if (best.status === "minimum") {
    return {
      headline: best.count > 0 ? moves : "As close as it gets",
      note: `Proved the closest: ${wrong}${cost}`,
      tone: "proved",
    };
  }
  const most = `At most ${counted(best.wrong.length, "cell", "cells")} wrong`;
  return {
    headline: most,
    note: `${doubt}: ${best.count > 0 ? moves : "no closer board was found"}${cost}`,
    tone: "open",
  };
}

function ofAnswer({ view, answers }: Store): Verdict {
  const { best, searching } = answers;
  if (view.sheet.tool === "wiring" && hasTracks(view.rules))
    return { headline: "Your lock", note: "First its links, then its pins", tone: "plain" };
  if (view.position.solved) return { headline: "Solved", note: "Nothing to press", tone: "proved" };
  if (!best) {
    return { headline: searching ? "Working…" : "No answer yet", note: "", tone: "open" };
  }
  const doubt = searching ? "Searching" : "Not proved";
  if (best.wrong.length > 0) return ofClosest(best, view, doubt);

  const moves = movesText(best.count, view.rules);
  const cost = hasCosts(view.rules) && best.cost.toLocaleString("en");
  const steps = view.rules.stops ? `, in ${counted(best.moves.length, "step", "steps")}` : "";
  switch (best.status) {
    case "minimum":
      return cost
        ? {
            headline: `Cost ${cost}`,
            note: `Proved the cheapest: ${moves}${steps}`,
            tone: "proved",
          }
        : { headline: moves, note: `Proved the fewest${steps}`, tone: "proved" };
    case "unsolvable":
      return { headline: "No solution", note: "Proved", tone: "impossible" };
    case "bound":
      return {
        headline: cost ? `Cost at most ${cost}` : `At most ${moves}`,
        note: best.lowerBound
          ? `${doubt}: at least ${best.lowerBound.toLocaleString("en")}`
          : doubt,
        tone: "open",
      };
  }
}

/** While playing, the answer is kept back. */
function ofGame({ view: { sheet, rules, position } }: Store): Verdict {
  const { count, cost } = scoreOf(sheet.moves, rules);
  const moves = counted(count, "move", "moves");
  const notes = [
    hasCosts(rules) && `Cost ${cost.toLocaleString("en")}`,
    sheet.par !== null && `Par ${sheet.par}`,
  ];
  const note = notes.filter(Boolean).join(" · ");
  if (!position.solved) return { headline: moves, note, tone: "plain" };
  return sheet.moves.length > 0
    ? { headline: `Solved in ${moves}`, note, tone: "proved" }
    : { headline: "Nothing to solve", note: "Ask for a new level", tone: "plain" };
}

function reasonText({ status, reason, witness }: Answer, { rules }: View): string {
  if (!reason) return "";
  if (witness.some(Boolean)) return `${reason} The marked cells are dashed in red.`;
  if (status !== "unsolvable" || !rules.stops || rules.turns !== "up") return reason;
  return `${reason} With Stops, no cell goes round. To go backwards too, choose “One move is: a step either way”.`;
}

/** A line for each button to press. The first says how to read its name. */
function pressLines({ view: { rules }, answers }: Store): string[] {
  if (rules.stops) return [];
  const pressed = [...(answers.best?.presses ?? []).entries()].filter(([, amount]) => amount !== 0);
  return pressed.map(([slot, amount], index) => {
    const name = rules.buttons[slot]?.name ?? "";
    const place = index === 0 ? placeText(name, rules) : name;
    return rules.symbols.length === 2 ? place : `${place}: ${amountText(amount, rules)}`;
  });
}

export function mountVerdict(store: Store): void {
  const { answers } = store;
  let listsAll = false;
  let listed = "";
  part("next").onclick = () =>
    store.act(() => {
      const move = plannedMove(answers.best, store.view);
      if (move) store.move(move);
    });
  part("stop").onclick = () =>
    store.act(() => (store.levelWorker.busy ? store.levelWorker : answers).stop());
  part("search").onclick = () => store.act(() => answers.search());
  part("closest").onclick = () =>
    store.act(() => store.change({ ...store.view.sheet, closest: true }));
  part("more").onclick = () => store.act(() => (listsAll = !listsAll));

  store.watch(() => {
    const { view } = store;
    const { best, searching } = answers;
    const isPlaying = view.sheet.tool === "press";
    const { headline, note, tone } = isPlaying ? ofGame(store) : ofAnswer(store);
    part("verdict").className = tone;
    setText(part("headline"), headline);
    setText(part("note"), note);
    // A search reports too often to be read out.
    const spoken = searching && !isPlaying ? ["Searching"] : [headline, note];
    setText(part("spoken"), spoken.filter(Boolean).join(". "));

    const isTold = !isPlaying || store.hints > 0;
    part("stop").hidden = !store.levelWorker.busy && !(isTold && searching);
    part("search").hidden = !isTold || searching || (best !== null && best.status !== "bound");
    part("closest").hidden =
      !showsFaults(store) || best?.status !== "unsolvable" || view.rules.stops;
    setText(part("next"), view.rules.stops ? "Next" : "Tick next");
    setEnabled(part("next"), plannedMove(best, view) !== null);
    setText(part("reason"), showsFaults(store) && !searching && best ? reasonText(best, view) : "");

    const lines = pressLines(store);
    const rest = Math.max(0, lines.length - MAX_LISTED);
    if (!listsAll) lines.splice(MAX_LISTED);
    part("list").hidden = lines.length === 0;
    part("more").hidden = rest === 0;
    setText(part("more"), listsAll ? "Show fewer" : `Show ${rest.toLocaleString("en")} more`);
    if (listed === lines.join("\n")) return;
    listed = lines.join("\n");
    part("presses").replaceChildren(...lines.map((line) => make("li", "", line)));
  });
}
