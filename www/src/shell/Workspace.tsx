import { Download, FolderTree, Library, MessageCircleQuestion, Network } from "lucide-preact";
import { isNative } from "../backend";
import { title } from "../hosted";
import { SourcesView } from "../knowledge/SourcesView";
import logo from "../logo.svg";
import { AskView } from "../panes/AskView";
import { FileTree } from "../panes/FileTree";
import { MapView, PartList } from "../panes/MapView";
import { SymbolView } from "../panes/SymbolView";
import { go, href, route } from "../route";
import { download, type Project } from "../session";
import { useView } from "../views";
import { SearchBox } from "./SearchBox";
import { ThemeButton } from "./ThemeButton";

const TABS = [
  ["architecture", "Architecture", Network],
  ["files", "Files", FolderTree],
  ["ask", "Ask", MessageCircleQuestion],
  ["sources", "Sources", Library],
] as const;

export function Workspace({ project }: { project: Project }) {
  const { view = "architecture", at } = route.value;
  const symbol = useView("view_symbol", view === "symbol" ? { symbol: at } : undefined);
  return (
    <div class={`workspace ${view}`}>
      <header class="top">
        <a
          class="brand"
          href={isNative ? href({}) : "#"}
          aria-label={isNative ? project.name : "All projects"}
          title={isNative ? undefined : "All projects"}
        >
          <img src={logo} alt="" /> <h1>{title(project.name)}</h1>
          {isNative && <span class="live">live</span>}
        </a>
        <nav class="tabs" aria-label="Views">
          {TABS.map(([tab, label, Icon]) => (
            <a key={tab} href={href({ view: tab })} aria-current={tab === view ? "page" : undefined}>
              <Icon /> {label}
            </a>
          ))}
        </nav>
        <SearchBox label="Search symbols and files" isMain onChoose={({ id }) => go({ view: "symbol", at: id })} />
        <div class="tools">
          <SaveMenu project={project} />
          <ThemeButton />
        </div>
      </header>
      {view === "architecture" ? (
        <PartList current={at} />
      ) : (
        view !== "sources" && <FileTree current={view === "files" ? at : symbol.data?.filePath} />
      )}
      {view === "symbol" ? (
        <SymbolView symbol={symbol} />
      ) : view === "ask" ? (
        <AskView question={at} />
      ) : view === "sources" ? (
        <SourcesView />
      ) : (
        <MapView key={view} view={view} at={at} project={project} />
      )}
    </div>
  );
}

function SaveMenu({ project }: { project: Project }) {
  const item = (format: "snapshot" | "jsonl", label: string, use: string) => (
    <button type="button" popovertarget="save" onClick={() => download(project, format)}>
      <strong>{label}</strong> <span>{use}</span>
    </button>
  );
  return (
    <>
      <button type="button" class="icon" aria-label="Save" title="Save" popovertarget="save">
        <Download />
      </button>
      <div id="save" class="menu" popover="auto">
        {item("snapshot", "Save a snapshot", "Index and sources, for this app or --snapshot")}
        {item("jsonl", "Export the graph", "Symbols and edges as JSON Lines")}
      </div>
    </>
  );
}
