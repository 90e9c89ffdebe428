import "./styles/base.css";
import "./styles/welcome.css";
import "./styles/workspace.css";
import "./styles/graph.css";
import "./styles/details.css";
import "./styles/ask.css";
import "./styles/knowledge.css";
import "./styles/narrow.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { title } from "./hosted";
import { route } from "./route";
import { start, state } from "./session";
import { App } from "./shell/App";

effect(() => {
  document.body.dataset.state = state.value;
  document.title = route.value.project ? `${title(route.value.project)} · codegraph` : "codegraph";
});
start();
render(<App />, document.body);
