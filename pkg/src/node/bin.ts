#!/usr/bin/env node
/** The `codegraph` command, for a machine that has only Node. */

import { launch } from "./program.js";

launch(process.argv.slice(2))
  .on("error", (error) => console.error(`error: ${error}`))
  .on("exit", (code) => process.exit(code));
