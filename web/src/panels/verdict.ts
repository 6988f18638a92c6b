/** The headline above the board, and the answer's details below it. */

import { plannedMove } from "../answers";
import { make, part, setEnabled, setText } from "../dom";
import type { Answer } from "../protocol";
import { type View, hasCosts } from "../sheet";
import type { Store } from "../store";
import { amountText, answerText, counted, movesText, placeText } from "../words";

/** The list of presses is cut to this length until the user asks for all of them. */
const MAX_LISTED: number = 40;

interface Verdict {
  headline: string;
  note: string;
  tone: "proved" | "open" | "impossible" | "plain";
}

function ofClosest(best: Answer, { rules }: View, doubt: string): Verdict {
  const wrong = `${counted(best.wrong.length, "cell stays", "cells stay")} wrong`;
  const headline = best.count > 0 ? answerText(best, rules) : "No press helps";
  return best.status === "minimum"
    ? { headline, note: `Proved the closest: ${wrong}`, tone: "proved" }
    : { headline, note: `${doubt}: ${wrong}`, tone: "open" };
}

function ofAnswer({ view, answers }: Store): Verdict {
  const { best, searching } = answers;
  if (view.position.solved) return { headline: "Solved", note: "Nothing to press", tone: "proved" };
  if (!best) {
    return { headline: searching ? "Working…" : "No answer yet", note: "", tone: "open" };
  }
  const doubt = searching ? "Searching" : "Not proved";
  if (best.wrong.length > 0) return ofClosest(best, view, doubt);

  const moves = movesText(best.count, view.rules);
  const cost = hasCosts(view.rules) && best.cost.toLocaleString("en");
  switch (best.status) {
    case "minimum":
      return cost
        ? { headline: `Cost ${cost}`, note: `Proved the cheapest: ${moves}`, tone: "proved" }
        : { headline: moves, note: "Proved the fewest", tone: "proved" };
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
function ofGame({ view: { sheet, position } }: Store): Verdict {
  const moves = counted(sheet.moves.length, "move", "moves");
  const note = sheet.par === null ? "" : `Par ${sheet.par}`;
  if (!position.solved) return { headline: moves, note, tone: "plain" };
  return sheet.moves.length > 0
    ? { headline: `Solved in ${moves}`, note, tone: "proved" }
    : { headline: "Nothing to solve", note: "Ask for a new level", tone: "plain" };
}

/** A line for each button to press. The first says how to read its name. */
function pressLines({ view: { rules }, answers }: Store): string[] {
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
  part("stop").onclick = () => store.act(() => answers.stop());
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

    const isTold = !isPlaying || store.hinted;
    part("stop").hidden = !isTold || !searching;
    part("search").hidden = !isTold || searching || (best !== null && best.status !== "bound");
    part("closest").hidden = !isTold || best?.status !== "unsolvable";
    setEnabled(part("next"), plannedMove(best, view) !== null);
    setText(part("reason"), (isTold && best?.reason) || "");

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
