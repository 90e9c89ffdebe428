//! What a file is for, judged by the conventions of its path. Answers put production code first.

use codegraph_facts::{FileFlags, FileId, SymbolFlags};
use codegraph_index::{NodeId, View};

/// In the order in which answers list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Production,
    /// Generated, copied from elsewhere, shipped for its users' tests, or ranked lower by the settings.
    Secondary,
    /// Examples, documentation and benchmarks.
    Example,
    Test,
}

impl Role {
    pub fn of_file(view: &View, file: FileId) -> Self {
        let file = view.file(file);
        match Self::of_path(file.path) {
            Self::Production if file.flags.contains(FileFlags::GENERATED) || view.is_deprioritized(file.path) => {
                Self::Secondary
            }
            role => role,
        }
    }

    pub fn of(view: &View, id: NodeId) -> Self {
        let node = view.node(id);
        if node.flags.contains(SymbolFlags::TEST) { Self::Test } else { Self::of_file(view, node.file) }
    }

    pub fn of_path(path: &str) -> Self {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        if is_named_as_test(name) || name == "conftest.py" {
            return Self::Test;
        }
        // Below these, folders spell a package, and `com/example` is no example.
        let mut in_package = false;
        let mut role = Self::Production;
        for (depth, folder) in folders.split('/').enumerate() {
            role = role.max(match folder {
                // Python libraries ship helpers for their users' tests in such a package.
                "test" if depth > 0 && name.ends_with(".py") => Self::Secondary,
                "test" | "tests" | "Tests" | "__tests__" | "__mocks__" | "testdata" | "testutil" | "testutils"
                | "e2e" | "fixtures" | "integration_test" => Self::Test,
                // Gradle has a set of sources for each platform, such as `jvmTest`.
                _ if folder.ends_with("Test") && folder.starts_with(char::is_lowercase) => Self::Test,
                _ if folder.ends_with("_tests") || folder.ends_with("-tests") || folder.ends_with("Tests") => {
                    Self::Test
                }
                "spec" | "specs" if depth == 0 => Self::Test,
                "example" | "examples" | "samples" | "demo" | "demos" | "docs" | "bench" | "benches" | "benchmark"
                | "benchmarks"
                    if !in_package =>
                {
                    Self::Example
                }
                "vendor" | "_vendor" | "vendored" | "third_party" | "third-party" | "generated" => Self::Secondary,
                _ => Self::Production,
            });
            in_package |= matches!(folder, "java" | "kotlin" | "scala" | "com" | "org");
        }
        role
    }
}

/// Whether a test runner would take this file, as opposed to one that only supports tests.
pub fn is_runnable_test(view: &View, file: FileId) -> bool {
    let path = view.path(file);
    let name = path.rsplit('/').next().unwrap_or(path);
    // These runners take every file of a test folder, whatever its name.
    let taken_by_folder = || {
        let is_support = |part: &str| {
            let stem = part.split('.').next().unwrap_or(part);
            matches!(stem, "fixtures" | "testdata" | "__mocks__" | "helpers" | "helper" | "support" | "utils" | "setup")
        };
        family(view, file) == "javascript" && Role::of_path(path) == Role::Test && !path.split('/').any(is_support)
    };
    is_named_as_test(name)
        || taken_by_folder()
        || view.nodes_of(file).any(|node| node.flags.contains(SymbolFlags::TEST) && node.kind.is_callable())
}

fn is_named_as_test(name: &str) -> bool {
    name.starts_with("tests.") || subject_of_test(name).is_some()
}

/// The name that a test file is named after: `cart` for `test_cart.py` or `cart.spec.ts`.
pub fn subject_of_test(name: &str) -> Option<&str> {
    const SUFFIXES: [&str; 11] =
        ["_test", "_tests", "_unittest", "_spec", ".test", ".spec", "-test", "-spec", "Test", "Tests", "TestCase"];
    let (stem, ending) = name.rsplit_once('.')?;
    let (prefix, own): (&str, &[&str]) = match ending {
        "scala" | "kt" | "swift" | "m" => ("test_", &["Spec", "Suite"]),
        "sol" => ("test_", &[".t"]),
        "erl" => ("test_", &["_SUITE"]),
        "bats" => ("test_", &[""]),
        "ps1" => ("test_", &[".Tests"]),
        "pas" => ("Tests.", &[]),
        "R" | "r" => ("test-", &[]),
        _ => ("test_", &[]),
    };
    let subject =
        stem.strip_prefix(prefix).or_else(|| own.iter().chain(&SUFFIXES).find_map(|suffix| stem.strip_suffix(suffix)));
    subject.filter(|subject| !subject.is_empty())
}

/// Languages that call each other directly share a family.
pub fn family(view: &View, file: FileId) -> &'static str {
    view.file(file).language.family()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_tell_roles() {
        for (path, role) in [
            ("shop/cart.py", Role::Production),
            ("shop/test/client.py", Role::Secondary),
            ("src/main/java/com/example/Contest.java", Role::Production),
            ("src/test/java/com/example/Helper.java", Role::Test),
            ("net/conn_test.go", Role::Test),
            ("src/cart.spec.ts", Role::Test),
            ("src/jvmTest/kotlin/Fakes.kt", Role::Test),
            ("Shop.UnitTests/Fakes.cs", Role::Test),
            ("shop/CartSpec.scala", Role::Test),
            ("shop/ColumnSpec.java", Role::Production),
            ("src/Cart.t.sol", Role::Test),
            ("examples/hello.rs", Role::Example),
            ("third_party/zlib/inflate.c", Role::Secondary),
        ] {
            assert_eq!(Role::of_path(path), role, "{path}");
        }
    }
}
