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
    default:
      return [];
  }
}
