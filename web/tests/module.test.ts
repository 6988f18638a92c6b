/** The JavaScript module, in Node, against the command. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";

import {
  type Board,
  DouseError,
  type Level,
  VERSION,
  check,
  prepare,
  solve,
} from "../dist/douse.mjs";
import { PUZZLES, shell } from "./browser";

function generated(flags: string): string[] {
  return shell(`douse generate ${flags} --seed 1 --count 2 --json`).trim().split("\n");
}

test("levels and random boards get the command's JSON", async () => {
  for (const flags of [...PUZZLES, "--size 2x3 --costs '1 9 5/2 2 0'"]) {
    const levels = flags.includes("costs") ? [] : generated(`${flags} --par 2..9`);
    for (const line of [...generated(`${flags} --random`), ...levels]) {
      const level = JSON.parse(line) as Level;
      const printed: unknown = JSON.parse(shell("douse solve --json", line));
      assert.deepEqual(await solve(level), printed, line);
      assert.deepEqual(await solve(line), printed, line);
      const { name, ...nameless } = printed as Level;
      assert.deepEqual((await prepare(level)).solve(level.board), nameless, name ?? line);
    }
  }
});

test("it has the command's version", () => {
  assert.equal(`douse ${VERSION}\n`, shell("douse --version"));
});

test("a board may be text, rows or a typed array", async () => {
  const boards: Board[] = [
    "\ufeff010\r\n111\r\n010\r\n",
    ["010", "111", "010"],
    [
      [false, true, false],
      [true, true, true],
      [false, true, false],
    ],
    [Uint8Array.of(0, 1, 0), Float32Array.of(1, 1, 1), [0, 1, 0]],
    Uint8Array.of(0, 1, 0, 1, 1, 1, 0, 1, 0),
    Buffer.of(0, 1, 0, 1, 1, 1, 0, 1, 0),
    [Buffer.of(0, 1, 0), Buffer.of(1, 1, 1), Buffer.of(0, 1, 0)],
  ];
  const puzzle = await prepare({ size: 3 });
  for (const board of boards) {
    assert.equal((await solve(board, { size: 3 })).count, 1);
    assert.equal(puzzle.solve(board).count, 1);
  }
  const level = { board: Buffer.of(0, 0), matrix: [Buffer.of(1, 0)], target: Buffer.of(1, 0) };
  assert.equal((await solve(level)).count, 1);
  assert.equal((await prepare("000/000/000")).solve("010/111/010").count, 1);
  assert.equal((await solve("333/300/300", { preset: "safe" })).count, 1);
  assert.equal((await solve("1100/1001/1000/1010", { closest: true })).left, 1);
});

test("hints lead from a level to its target in par", async () => {
  for (const flags of PUZZLES) {
    const level = JSON.parse(generated(`${flags} --par 2..9`)[0] ?? "") as Level;
    const puzzle = await prepare(level);
    let { board } = level;
    for (let left = level.par ?? 0; left > 0; left--) {
      const { status, count, move } = puzzle.hint(board);
      assert(move && !puzzle.isSolved(board), flags);
      assert.deepEqual([status, count], ["minimum", left], flags);
      board = puzzle.press(board, move.button, move.amount);
    }
    assert.ok(puzzle.isSolved(board), flags);
    assert.equal(puzzle.hint(board).move, null);
  }
});

test("a level's claims are checked", async () => {
  const verdicts = {
    ok: { board: "11/10", par: 1 },
    wrong_par: { board: "11/10", par: 2 },
    wrong_presses: { board: "11/10", presses: [0, 0, 0, 1] },
    unsolvable: { board: "100/000" },
  };
  for (const [verdict, level] of Object.entries(verdicts))
    assert.equal((await check(level)).check, verdict);
});

test("a time limit gives a bound, whose presses solve the board", async () => {
  const puzzle = await prepare({ size: 17, rule: "rowcol", mod: 16, timeLimit: 0.05 });
  let board: Board = Array<number>(289).fill(0);
  for (let button = 0; button < 289; button++)
    board = puzzle.press(board, button, button ** 3 % 101);
  const { status, presses, count, lower_bound: lower } = puzzle.solve(board);
  assert(status === "bound" && presses && count && lower !== undefined && lower < count);
  for (const [button, amount] of presses.flat().entries())
    board = puzzle.press(board, button, amount);
  assert.ok(puzzle.isSolved(board));
});

test("`equations` has a row for each cell", async () => {
  const rows = [Int8Array.of(1, 0), [-1, 1], [0, 2]];
  assert.deepEqual((await solve([4, 1, 0], { equations: rows, mod: 5 })).presses, [1, 0]);
  await assert.rejects(solve([4, 1, 0], { matrix: rows, mod: 5 }), /give it as `equations`/);
});

test("an array needs the order of cells that are named in words", async () => {
  const wiring = "a: top middle; b: middle bottom; c: bottom";
  await assert.rejects(solve([1, 0, 0], { wiring }), /`cells: top middle bottom`/);
  const puzzle = await prepare({ wiring });
  assert.throws(() => puzzle.solve(Uint8Array.of(1, 0, 0)), /`cells: top middle bottom`/);
  assert.equal(
    (await solve([1, 0, 0], { wiring: `cells: top middle bottom; ${wiring}` })).count,
    3,
  );
});

test("`onNote` is accepted", async () => {
  assert.equal((await solve("11/10", { onNote: assert.fail })).count, 1);
});

test("an error names its cause, and the module goes on working", async () => {
  const puzzle = await prepare({ size: 2 });
  const faults: [() => unknown, RegExp][] = [
    [() => solve("012/111/010"), /line 1.*`mod: 3`/s],
    [
      () =>
        solve([
          [1, NaN],
          [0, 1],
        ]),
      /item 1 of a list is NaN/,
    ],
    [() => solve([[1, 0], Array<number>(2)]), /item 0 of a list is undefined/],
    [
      () =>
        solve([
          [1, 0.5],
          [0, 1],
        ]),
      /0\.5/,
    ],
    [() => solve("11/10\n\n11/11"), /second board starts on line 3/],
    [() => solve(""), /no board/],
    [() => solve(undefined as never), /expected text/],
    [() => solve({ size: 2 } as never), /with a `board`/],
    [() => solve("11/10", { modulus: 3 } as never), /modulus/],
    [() => solve("11/10", { timeLimit: -1 }), /`timeLimit`/],
    [() => solve("11/10", { size: 100_001 }), /100,?000/],
    [() => prepare({}), /give `size`/],
    [() => prepare({ size: 2, on: "X" }), /`states`/],
    [() => puzzle.solve("111/111/111"), /2x2/],
    [() => puzzle.solve("11/11", { mod: 3 } as never), /give it to `prepare`/],
    [() => puzzle.press("11/11", 4), /no button 4/],
    [() => puzzle.press("11/11", 0.5), /`button`/],
  ];
  for (const [call, cause] of faults) {
    await assert.rejects(Promise.resolve().then(call), (error) => {
      assert.ok(error instanceof DouseError);
      assert.match(error.message, cause);
      return true;
    });
  }
  assert.equal(puzzle.solve("11/11").count, 4);
});

test("the packed module installs outside the checkout, and runs the manual's examples", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "douse-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const run = (...[program, ...args]: [string, ...string[]]): string =>
    execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
  writeFileSync(join(folder, "package.json"), "{}");
  run(
    "npm",
    "install",
    "--offline",
    "--no-audit",
    `./${run("npm", "pack", "--silent", resolve("."))}`,
  );

  const blocks = readFileSync("../docs/javascript.md", "utf8").matchAll(/```js\n(.*?)```/gs);
  const source = [...blocks].map(([, code]) => code).join("");
  const expected = [...source.matchAll(/console\.log.*\/\/ (.*)/g)].map(([, line]) => line);
  for (const name of ["example.mjs", "example.mts"]) writeFileSync(join(folder, name), source);
  assert.ok(expected.length > 3);
  assert.deepEqual(run("node", "example.mjs").split("\n"), expected);
  const tsc = resolve("node_modules/.bin/tsc");
  run(tsc, "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "example.mts");
});

test("a lock's hints come in order, and a stop refuses a press", async () => {
  const plates = "--preset plates --matrix '1 1 -1; 0 1 -1; -1 0 1'";
  for (const line of [
    ...generated(`${plates} --par 9..20`),
    ...generated(`${plates} --turns any --par 3`),
  ]) {
    const level = JSON.parse(line) as Level;
    assert.deepEqual(await solve(level), JSON.parse(shell("douse solve --json", line)));
    assert.equal((await check(level)).check, "ok");
    const lock = await prepare(level);
    let board = level.board;
    for (let left = level.par ?? 0; left > 0; left -= 1) {
      const { move, count } = lock.hint(board);
      assert.ok(move && count === left, line);
      board = lock.press(board, move.button, move.amount);
    }
    assert.ok(lock.isSolved(board));
    assert.throws(() => lock.press(board, 0, 4), /past its stop/);
    assert.throws(() => lock.solve(board, { closest: true }), /`stops`/);
  }
});
