//! The exact versions that lock files pin. Packages from a path or a repository are left out: no database has them.

use serde_json::Value;

type Pinned = Vec<(String, String)>;

pub struct LockFile {
    pub name: &'static str,
    /// As OSV spells it.
    pub ecosystem: &'static str,
    /// `None` if the text is not such a file.
    pub read: fn(&str) -> Option<Pinned>,
}

pub const ALL: [LockFile; 10] = [
    LockFile {
        name: "Cargo.lock",
        ecosystem: "crates.io",
        read: |text| tables(text, |source| source.as_str().is_some_and(|it| it.contains("crates.io"))),
    },
    LockFile {
        name: "poetry.lock",
        ecosystem: "PyPI",
        read: |text| tables(text, |source| source.is_null() || source["type"] == "legacy"),
    },
    LockFile {
        name: "uv.lock",
        ecosystem: "PyPI",
        read: |text| tables(text, |source| source.get("registry").is_some()),
    },
    LockFile { name: "requirements.txt", ecosystem: "PyPI", read: requirements },
    LockFile { name: "package-lock.json", ecosystem: "npm", read: npm },
    LockFile { name: "yarn.lock", ecosystem: "npm", read: yarn },
    LockFile { name: "pnpm-lock.yaml", ecosystem: "npm", read: pnpm },
    LockFile { name: "go.mod", ecosystem: "Go", read: go },
    LockFile { name: "Gemfile.lock", ecosystem: "RubyGems", read: gems },
    LockFile { name: "composer.lock", ecosystem: "Packagist", read: composer },
];

fn pin(name: &str, version: &str) -> Option<(String, String)> {
    let version = version.trim_start_matches('v');
    (version.starts_with(|c: char| c.is_ascii_digit()) && !version.contains('*'))
        .then(|| (name.to_owned(), version.to_owned()))
}

fn named(package: &Value) -> Option<(String, String)> {
    pin(package["name"].as_str()?, package["version"].as_str()?)
}

fn tables(text: &str, is_registry: fn(&Value) -> bool) -> Option<Pinned> {
    let file: Value = toml::from_str(text).ok()?;
    Some(
        file["package"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|it| is_registry(&it["source"]))
            .filter_map(named)
            .collect(),
    )
}

fn requirements(text: &str) -> Option<Pinned> {
    let pinned = |line: &str| {
        let (name, version) = line.split(['#', ';']).next()?.split_once("==")?;
        pin(
            name.split('[').next()?.trim(),
            version.trim_start_matches('=').split([' ', ',', '\\']).find(|it| !it.is_empty())?,
        )
    };
    Some(text.lines().filter_map(pinned).collect())
}

fn npm(text: &str) -> Option<Pinned> {
    let file: Value = serde_json::from_str(text).ok()?;
    let is_published = |it: &Value| it["resolved"].as_str().is_none_or(|address| address.starts_with("http"));
    let installed = file["packages"].as_object().into_iter().flatten().filter(|(_, it)| is_published(it));
    let mut all: Pinned = installed
        .filter_map(|(path, it)| {
            pin(it["name"].as_str().unwrap_or(path.rsplit_once("node_modules/")?.1), it["version"].as_str()?)
        })
        .collect();
    // The first version of the format nests them.
    let mut holders = vec![&file];
    while let Some(holder) = holders.pop().filter(|_| file["packages"].is_null()) {
        for (name, package) in holder["dependencies"].as_object().into_iter().flatten() {
            all.extend(package["version"].as_str().and_then(|version| pin(name, version)));
            holders.push(package);
        }
    }
    Some(all)
}

/// A name may start with the `@` of a scope.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let at = 1 + text.get(1..)?.find('@')?;
    Some((&text[..at], &text[at + 1..]))
}

fn yarn(text: &str) -> Option<Pinned> {
    let (mut all, mut name) = (Vec::new(), None);
    for line in text.lines() {
        if !line.starts_with(' ') {
            let wanted = split_name(line.split(',').next()?.trim_matches(['"', ':']));
            let real = wanted.map(|(name, range)| {
                range.strip_prefix("npm:").map_or((name, range), |rest| split_name(rest).unwrap_or((name, rest)))
            });
            name = real.filter(|(_, range)| !range.contains([':', '/'])).map(|it| it.0);
        } else if let Some((name, version)) = name.zip(line.strip_prefix("  version")) {
            all.extend(pin(name, version.trim_matches([' ', ':', '"'])));
        }
    }
    Some(all)
}

fn pnpm(text: &str) -> Option<Pinned> {
    let section = text
        .lines()
        .skip_while(|line| line.trim_end() != "packages:")
        .skip(1)
        .take_while(|line| line.is_empty() || line.starts_with(' '));
    let keys = section.filter_map(|line| line.strip_prefix("  ").filter(|key| !key.starts_with(' ')));
    let pinned = |key: &str| {
        let key = key.trim_matches(['\'', '/', ':']).split('(').next()?;
        let (name, version) = split_name(key).or_else(|| key.rsplit_once('/'))?;
        pin(name, version)
    };
    Some(keys.filter_map(pinned).collect())
}

fn go(text: &str) -> Option<Pinned> {
    let (mut all, mut block) = (Pinned::new(), "");
    for line in text.lines().filter_map(|line| line.split("//").next()) {
        let mut words: Vec<&str> = line.split_whitespace().collect();
        if !block.is_empty() {
            words.insert(0, block);
        }
        match words[..] {
            [verb, "("] => block = verb,
            [_, ")"] => block = "",
            ["require", name, version] => all.extend(pin(name, version)),
            ["replace", old, .., "=>", new, version] => {
                all.retain(|it| it.0 != old);
                all.extend(pin(new, version));
            }
            ["replace", old, ..] => all.retain(|it| it.0 != old),
            _ => {}
        }
    }
    Some(all)
}

fn gems(text: &str) -> Option<Pinned> {
    let mut is_published = false;
    let pinned = |line: &str| {
        is_published = if line.starts_with(' ') { is_published } else { line.trim_end() == "GEM" };
        let (name, version) =
            line.strip_prefix("    ").filter(|it| is_published && !it.starts_with(' '))?.split_once(" (")?;
        pin(name, version.split([')', '-']).next()?)
    };
    Some(text.lines().filter_map(pinned).collect())
}

fn composer(text: &str) -> Option<Pinned> {
    let file: Value = serde_json::from_str(text).ok()?;
    let packages = ["packages", "packages-dev"].into_iter().filter_map(|key| file[key].as_array()).flatten();
    Some(packages.filter(|it| it["dist"]["type"] != "path").filter_map(named).collect())
}
