/** The headline above the board, and the answer's details below it. */

import { plannedMove } from "../answers";
import { make, part, setEnabled, setText } from "../dom";
import type { Store } from "../store";
import { amountText, counted, movesText } from "../words";

/** The board shows them all. */
const MAX_LISTED: number = 40;

interface Verdict {
  headline: string;
  note: string;
  tone: "proved" | "open" | "impossible" | "plain";
}

function ofAnswer({ view, answers }: Store): Verdict {
  const { best, searching } = answers;
  if (view.position.solved) return { headline: "Solved", note: "Nothing to press", tone: "proved" };
  if (!best) {
    return { headline: searching ? "Working…" : "No answer yet", note: "", tone: "open" };
  }
  const moves = movesText(best.count, view.rules);
  switch (best.status) {
    case "minimum":
      return { headline: moves, note: "Proved the fewest", tone: "proved" };
    case "unsolvable":
      return { headline: "No solution", note: "Proved", tone: "impossible" };
    case "bound": {
      const note = `${searching ? "Searching" : "Not proved"}: at least ${best.lowerBound}`;
      return { headline: `At most ${moves}`, note, tone: "open" };
    }
  }
}

/** While playing, the answer is kept back. */
function ofGame({ view: { sheet, position } }: Store): Verdict {
  const moves = counted(sheet.moves.length, "move", "moves");
  const note = sheet.par === null ? "" : `Par ${sheet.par}`;
  return position.solved
    ? { headline: `Solved in ${moves}`, note, tone: "proved" }
    : { headline: moves, note, tone: "plain" };
}

function listPresses({ view: { rules }, answers }: Store): HTMLElement[] {
  const lines = (answers.best?.presses ?? []).flatMap((amount, slot) => {
    const name = rules.buttons[slot]?.name ?? "";
    if (amount === 0) return [];
    return [rules.symbols.length === 2 ? name : `${name}: ${amountText(amount, rules)}`];
  });
  const rest = lines.splice(MAX_LISTED).length;
  if (rest > 0) lines.push(`and ${rest} more`);
  return lines.map((line) => make("li", "", line));
}

export function mountVerdict(store: Store): void {
  const { answers } = store;
  part("next").onclick = () =>
    store.act(() => {
      const move = plannedMove(answers.best, store.view);
      if (move) store.move(move);
    });
  part("search").onclick = () =>
    store.act(() => (answers.searching ? answers.stop() : answers.search()));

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

    const isOpen = !view.position.solved && (!best || best.status === "bound");
    part("search").hidden = !isOpen || (isPlaying && !store.hinted);
    setText(part("search"), searching ? "Stop" : "Search again");
    setEnabled(part("next"), plannedMove(best, view) !== null);
    setText(part("reason"), best?.reason ?? "");
    part("presses").replaceChildren(...listPresses(store));
  });
}
