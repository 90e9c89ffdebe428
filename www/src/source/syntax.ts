import { StreamLanguage } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

/** Highlighting for a language, fetched when its first file is shown. */
export async function syntaxOf(language: string): Promise<Extension> {
  switch (language) {
    case "c":
    case "cpp":
    case "cuda":
    case "metal":
      return (await import("@codemirror/lang-cpp")).cppLanguage;
    case "go":
      return (await import("@codemirror/lang-go")).goLanguage;
    case "java":
      return (await import("@codemirror/lang-java")).javaLanguage;
    case "javascript":
    case "jsx":
      return (await import("@codemirror/lang-javascript")).jsxLanguage;
    case "python":
      return (await import("@codemirror/lang-python")).pythonLanguage;
    case "rust":
      return (await import("@codemirror/lang-rust")).rustLanguage;
    case "tsx":
      return (await import("@codemirror/lang-javascript")).tsxLanguage;
    case "arkts":
    case "typescript":
      return (await import("@codemirror/lang-javascript")).typescriptLanguage;
    case "bash":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/shell")).shell);
    case "cobol":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/cobol")).cobol);
    case "csharp":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/clike")).csharp);
    case "dart":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/clike")).dart);
    case "erlang":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/erlang")).erlang);
    case "kotlin":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/clike")).kotlin);
    case "lua":
    case "luau":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/lua")).lua);
    case "objc":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/clike")).objectiveC);
    case "pascal":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/pascal")).pascal);
    case "powershell":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/powershell")).powerShell);
    case "r":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/r")).r);
    case "ruby":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/ruby")).ruby);
    case "scala":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/clike")).scala);
    case "sql":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/sql")).standardSQL);
    case "swift":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/swift")).swift);
    case "vbnet":
      return StreamLanguage.define((await import("@codemirror/legacy-modes/mode/vb")).vb);
    default:
      return [];
  }
}
