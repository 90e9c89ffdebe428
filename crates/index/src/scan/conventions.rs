//! What is left out without being asked: other people's code, build output and secrets.

/// Never entered, whatever the settings say.
pub fn is_private_folder(name: &str) -> bool {
    matches!(name, ".git" | ".hg" | ".svn" | ".jj" | ".codegraph")
        || name.starts_with(".codegraph-")
        || name.starts_with(".env")
}

/// Whether a tool fills this folder. A name that a source package could have counts only beside that tool's manifest.
pub fn is_generated_folder(name: &str, has_sibling: impl Fn(&str) -> bool) -> bool {
    let manifests: &[&str] = match name {
        "node_modules" | "bower_components" | "jspm_packages" | "site-packages" | "__pycache__" | "__pypackages__"
        | ".venv" | ".tox" | ".nox" | ".eggs" | ".yarn" | ".pnpm-store" | ".next" | ".nuxt" | ".svelte-kit"
        | ".angular" | ".turbo" | ".parcel-cache" | ".gradle" | ".dart_tool" | ".terraform" | ".zig-cache"
        | "zig-cache" | ".bloop" | ".metals" => return true,
        "vendor" => &["go.mod", "composer.json", "Gemfile", "Cargo.toml", "package.json"],
        "target" => &["Cargo.toml", "pom.xml", "build.sbt"],
        "dist" => &["package.json", "pyproject.toml", "setup.py"],
        "build" => &["build.gradle", "build.gradle.kts", "pubspec.yaml"],
        ".build" => &["Package.swift"],
        "Pods" => &["Podfile"],
        "Carthage" => &["Cartfile"],
        "deps" => &["mix.exs"],
        "_build" => &["mix.exs", "rebar.config"],
        "renv" => &["renv.lock"],
        _ => return false,
    };
    manifests.iter().any(|manifest| has_sibling(manifest))
}

/// Entries that mark the folder around them as a cache, a Python environment or a build tree.
const MARKERS: [&str; 4] = ["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta", "project.assets.json"];

/// CMake may also build in the source tree, so its cache marks a folder only where its source list is absent.
pub fn is_build_tree(has: impl Fn(&str) -> bool) -> bool {
    MARKERS.iter().any(|marker| has(marker)) || has("CMakeCache.txt") && !has("CMakeLists.txt")
}

pub fn is_secret(name: &str) -> bool {
    const STARTS: [&str; 3] = [".env", ".netrc", ".npmrc"];
    const KEYS: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
    const ENDS: [&str; 10] =
        [".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".tfvars", ".tfvars.json", ".tfstate"];

    let name = name.to_ascii_lowercase();
    STARTS.iter().any(|start| name.starts_with(start))
        || KEYS.contains(&&*name)
        || ENDS.iter().any(|end| name.ends_with(end))
}
