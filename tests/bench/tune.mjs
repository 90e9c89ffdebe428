/**
 * Shows what `codegraph tune` does for questions that it has not seen: node tests/bench/tune.mjs REPOSITORY
 *
 * A commit that changed one source file outside the tests is a question, its subject, with that file as the answer. The
 * newest 300 are asked before and after tuning, and the 300 before them are the feedback.
 */

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const [UNSEEN, FEEDBACK] = [300, 300];

/** A shorter subject, such as "Fix typo", does not say what it is about. */
const LEAST_WORDS = 4;

const binary = resolve(process.env.CODEGRAPH ?? "target/release/codegraph");
const scratch = mkdtempSync(join(tmpdir(), "codegraph-"));
const cwd = join(scratch, "project");
const env = { ...process.env, CODEGRAPH_DATA_DIR: join(scratch, "data"), CODEGRAPH_LEARN: "0" };
const run = (program, args, input) =>
  execFileSync(program, args, { cwd, env, input, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });

function tasks() {
  const indexed = new Set(JSON.parse(run(binary, ["files", "--json"])).map((file) => file.path));
  const found = new Map();
  for (const commit of run("git", ["log", "--no-merges", "--no-renames", "--name-only", "--format=%x00%s"]).split(
    "\0",
  )) {
    const [subject, ...changed] = commit.split("\n");
    const query = subject.replace(/\s*\(#\d+\)$/, "");
    const files = changed.filter((path) => indexed.has(path) && !/test|spec|example/i.test(path));
    if (files.length === 1 && query.split(" ").length >= LEAST_WORDS && !found.has(query)) found.set(query, files);
  }
  return [...found].map(([query, files]) => ({ type: "feedback", query, files }));
}

function score(unseen) {
  const places = unseen.map(({ query, files: [file] }) => {
    const { codeBlocks } = JSON.parse(run(binary, ["explore", "--json", "--", query]));
    return [...new Set(codeBlocks.map((block) => block.filePath))].indexOf(file);
  });
  const within = (most) =>
    ((100 * places.filter((place) => place >= 0 && place < most).length) / places.length).toFixed(1);
  return `first ${within(1)}%, among the first five ${within(5)}%, of ${places.length}`;
}

try {
  execFileSync("git", ["clone", "--quiet", resolve(process.argv[2]), cwd]);
  const all = tasks();
  const [unseen, feedback] = [all.slice(0, UNSEEN), all.slice(UNSEEN, UNSEEN + FEEDBACK)];
  console.log(`before: ${score(unseen)}`);
  run(binary, ["import-memory", "--stdin"], feedback.map((line) => JSON.stringify(line)).join("\n"));
  console.log(run(binary, ["tune"]).trimEnd());
  console.log(`tuned: ${score(unseen)}`);
} finally {
  rmSync(scratch, { recursive: true });
}
