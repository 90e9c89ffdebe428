//! The TOML file that names projects and groups them. It is the user's own, so no repository can add to it.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use codegraph_userdata::{key, one_line};
use serde::Deserialize;

pub struct Registry {
    pub path: PathBuf,
    pub projects: Vec<Member>,
    pub clusters: BTreeMap<String, Vec<Member>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    /// Also its folder in a cluster's paths.
    pub name: String,
    pub root: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(default)]
    project: BTreeMap<String, WrittenProject>,
    #[serde(default)]
    cluster: BTreeMap<String, WrittenCluster>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenProject {
    root: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCluster {
    projects: Vec<String>,
}

impl Registry {
    /// A registry that is not there is empty.
    pub fn read() -> Result<Self> {
        let path = match std::env::var_os("CODEGRAPH_REGISTRY").filter(|path| !path.is_empty()) {
            Some(path) => std::path::absolute(path)?,
            None => dirs::config_dir().context("set CODEGRAPH_REGISTRY")?.join("codegraph").join("projects.toml"),
        };
        let read = || match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Self::parse(&path, ""),
            bytes => Self::parse(&path, &codegraph_languages::decode(&bytes?)),
        };
        read().with_context(|| format!("cannot read the registry {}", path.display()))
    }

    fn parse(path: &Path, text: &str) -> Result<Self> {
        let Written { project, cluster } = toml::from_str(text)?;
        let mut projects: Vec<Member> = Vec::new();
        for (name, WrittenProject { root }) in project {
            let name = one_line(&name);
            let is_folder_name = !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':', '\0']);
            ensure!(is_folder_name, "`{name}` cannot name a project, since it could not name a folder");
            ensure!(projects.iter().all(|other| key(&other.name) != key(&name)), "two projects are called `{name}`");
            let root = match root.strip_prefix("~") {
                Ok(rest) => std::env::home_dir().context("there is no home folder for `~`")?.join(rest),
                Err(_) => path.with_file_name("").join(root),
            };
            projects.push(Member { name, root: dunce::canonicalize(&root).unwrap_or(root) });
        }
        let mut clusters = BTreeMap::new();
        for (cluster, written) in cluster {
            let member = |name: &String| {
                let found = projects.iter().find(|project| key(&project.name) == key(name));
                found
                    .cloned()
                    .with_context(|| format!("cluster `{cluster}` has `{name}`, and no project is called that"))
            };
            clusters.insert(one_line(&cluster), written.projects.iter().map(member).collect::<Result<_>>()?);
        }
        Ok(Self { path: path.into(), projects, clusters })
    }

    pub fn cluster(&self, name: &str) -> Result<Vec<Member>> {
        match self.clusters.iter().find(|(known, _)| key(known) == key(name)) {
            Some((_, members)) => distinct(members.clone()),
            None => bail!("{} has no cluster `{name:.60}`; `codegraph projects` lists them", self.path.display()),
        }
    }

    /// The members of every cluster that has the project in this folder.
    pub fn around(&self, root: &Path) -> Result<Vec<Member>> {
        let holding = self.clusters.values().filter(|members| members.iter().any(|member| member.root == root));
        let members: Vec<Member> = holding.flatten().cloned().collect();
        ensure!(!members.is_empty(), "{} is in no cluster; add it to one in {}", root.display(), self.path.display());
        distinct(members)
    }
}

/// By name. A file that two members had would be two files of the cluster.
fn distinct(mut members: Vec<Member>) -> Result<Vec<Member>> {
    members.sort();
    members.dedup();
    for (inner, outer) in members.iter().flat_map(|inner| members.iter().map(move |outer| (inner, outer))) {
        let overlaps = inner != outer && inner.root.starts_with(&outer.root);
        ensure!(!overlaps, "`{}` lies in `{}`, so they cannot share a cluster", inner.name, outer.name);
    }
    Ok(members)
}
