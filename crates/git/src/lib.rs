//! The tools that ask git, for hosts that can start a program.

use std::path::Path;
use std::process::{Command, Stdio};

use codegraph_query::patch::Change;
use codegraph_tools::builtin::diff;
use codegraph_tools::{Call, Error, Tool};

/// `diff`, able to make its own patch from the working tree.
pub static DIFF: Tool = Tool { answer, ..diff::TOOL };

fn answer(call: &mut Call<'_>) -> Result<(), Error> {
    let arguments = diff::Arguments::read(call)?;
    let Some(root) = call.project.root.filter(|_| arguments.patch.is_none()) else { return (diff::TOOL.answer)(call) };
    let git = Git::at(root)?;
    let range = arguments.r#ref.as_deref().and_then(|name| name.split_once("...").or(name.split_once("..")));
    let base = git.base(range.map(|(start, _)| start).or(arguments.r#ref.as_deref()))?;
    let options = ["--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--ignore-submodules", "--relative"];
    let form = ["--unified=0", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/"];
    let since =
        |commit: &str| diff::changes(&git.run(&[&["diff"], &options[..], &form[..], &[commit, "--"]].concat())?);
    let mut changes = since(&base)?;
    if let Some((_, end)) = range {
        // The index knows only the files as they are, so a range must end there.
        if !since(&git.commit(if end.is_empty() { "HEAD" } else { end })?)?.is_empty() {
            return Err(Error::Argument(
                "`ref` is a range, but the files differ from its end; check that out with no uncommitted edits, or \
                 give only the start to compare the files as they are"
                    .to_owned(),
            ));
        }
        return diff::report(call, &changes, &arguments);
    }
    let view = call.project.view;
    for path in git.run(&["ls-files", "--others", "--exclude-standard", "-z"])?.split_terminator('\0') {
        if let Some(file) = view.file_at(path) {
            let lines = codegraph_query::Sources::new(view).of(file.id).line_count();
            changes.push(Change { path: path.to_owned(), added: (1..=lines).collect(), ..Change::default() });
        }
    }
    diff::report(call, &changes, &arguments)
}

/// Git in one folder, without the programs that a repository's own settings could make it run.
struct Git<'a> {
    root: &'a Path,
    settings: Vec<(String, &'static str)>,
}

impl<'a> Git<'a> {
    fn at(root: &'a Path) -> Result<Self, Error> {
        let fixed = [("core.fsmonitor", "false"), ("core.hooksPath", "/dev/null"), ("diff.autoRefreshIndex", "false")];
        let mut git = Self { root, settings: fixed.map(|(key, value)| (key.to_owned(), value)).into() };
        git.run(&["rev-parse", "--git-dir"])?;
        for key in
            git.run(&["config", "--list", "--name-only", "-z"])?.split('\0').filter(|key| key.starts_with("filter."))
        {
            git.settings.push((key.to_owned(), if key.ends_with(".required") { "false" } else { "" }));
        }
        Ok(git)
    }

    /// What the files are compared with. Before the first commit that is the empty tree.
    fn base(&self, reference: Option<&str>) -> Result<String, Error> {
        let id = match reference {
            None => self.commit("HEAD").or_else(|_| self.run(&["hash-object", "-t", "tree", "--stdin"]))?,
            Some(name) => {
                let id = self.commit(name)?;
                self.run(&["merge-base", "HEAD", &id]).unwrap_or(id)
            }
        };
        Ok(id.trim().to_owned())
    }

    fn commit(&self, name: &str) -> Result<String, Error> {
        let id = self.run(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")]);
        let unknown = |_| Error::Argument("`ref` must be one branch, tag or commit of this repository".to_owned());
        id.map(|id| id.trim().to_owned()).map_err(unknown)
    }

    fn run(&self, arguments: &[&str]) -> Result<String, Error> {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(self.root).stdin(Stdio::null());
        // A partial clone would otherwise fetch what it lacks.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").env("GIT_OPTIONAL_LOCKS", "0");
        command.env("GIT_CONFIG_COUNT", self.settings.len().to_string());
        for (index, (key, value)) in self.settings.iter().enumerate() {
            command.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        let advice = "pass a unified diff as `patch` (or with --stdin) instead";
        let output = command.output().map_err(|error| Error::Failed(format!("cannot run git: {error}; {advice}")))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Error::Failed(format!("git said \"{}\"; {advice}", said.lines().next().unwrap_or_default())));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
