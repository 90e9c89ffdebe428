//! Every number that decides what `explore` shows, by name.

macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident = $value:literal,)*) => {
        /// The defaults were fitted on several projects and languages at once.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Weights {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Default for Weights {
            fn default() -> Self {
                Self { $($name: $value,)* }
            }
        }

        impl Weights {
            /// For a program that fits them.
            pub fn by_name(&mut self) -> Vec<(&'static str, &mut f32)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

weights! {
    /// A word of the question's first line, against one of the rest.
    title = 3.0,
    /// The power of how often the question repeats a word.
    repeats = 0.4,
    /// A whole identifier, against each of its words.
    whole = 1.0,
    /// Each word of an identifier, against a word that stands alone.
    piece = 1.0,

    /// BM25's `k1` for a file.
    file_saturation = 2.0,
    /// BM25's `b` for a file.
    file_length = 0.5,
    /// A word that is in the name of one of a file's symbols.
    file_name = 0.3,
    /// A word that is in a file's path.
    file_path = 0.8,
    /// The share of a module's name that the question has.
    module = 0.1,

    /// BM25's `k1` for a symbol.
    saturation = 1.2,
    /// BM25's `b` for a symbol.
    length = 0.6,
    /// How many occurrences a word of a symbol's name counts as.
    name = 4.0,
    /// The same for its owner's name.
    owner = 2.0,
    /// The same for its path.
    path = 2.0,

    /// The file's score, against the symbol's own. Both are scaled so that the best is 1.
    file = 0.8,
    /// The share of a symbol's name that the question has.
    name_covered = 0.1,
    /// A symbol that the question names.
    mention = 0.4,
    /// A member of a type that it names.
    mentioned_owner = 0.2,
    /// A file that it names.
    mentioned_file = 0.2,
    /// A plain word that is a name, against one that is shaped like code.
    plain_mention = 0.3,
    /// The innermost project frame of a stack trace.
    frame = 0.5,
    /// What each frame further out keeps of that.
    frame_decay = 0.7,
    /// A string that a quoted message matches.
    message = 0.5,
    /// What a symbol gets of the score of a good one that calls it.
    from_caller = 0.15,
    /// The same for one that it calls.
    from_callee = 0.05,
    /// The same for a test that uses it.
    from_test = 0.15,
    /// Each doubling of the symbol's users.
    central = 0.01,
    /// Each doubling of its lines, since more code has more to go wrong.
    size = 0.03,
    /// A type, against a function.
    type_symbol = 0.95,
    /// A variable, a prototype or a file's top level, against a function.
    minor_symbol = 0.85,
    /// Tests and examples, unless the question asks for them.
    test = 0.3,
    /// Generated and copied code.
    secondary = 0.5,

    /// The drop in score that makes a symbol `e` times less likely.
    spread = 0.15,
    /// The same when symbols are summed to order files.
    file_spread = 0.1,
    /// The most lines of the best symbol.
    best_lines = 60.0,
    /// The most lines of the least likely one.
    least_lines = 12.0,
    /// The power of likelihood that moves between those two.
    lines_power = 0.4,
    /// What a line without any of the question's words is worth, against the mean of those with some.
    quiet_line = 0.1,
    /// What a line keeps of its neighbour's worth.
    line_decay = 0.75,

    /// The cost of a certain call in a flow. A path's worth is about 1 if it covers the whole question.
    hop = 0.03,
    /// A step to an override, in certain calls.
    hop_dispatch = 1.2,
    /// A call known only by name.
    hop_possible = 1.5,
    /// A function passed on, or a member that the language calls.
    hop_indirect = 1.5,
    /// A step from the writer of a field to a reader.
    hop_shared = 4.0,
    /// Each doubling of the targets that a step could have.
    hop_choice = 0.5,
    /// Each doubling of a function's callers: a helper that everything calls is seldom the way.
    hop_hub = 0.3,
    /// A step into another folder.
    hop_away = 0.3,
    /// How much cheaper a step is to a function that matches the question.
    hop_relevant = 3.0,
    /// A word in a function's body, against one in its name.
    flow_body = 0.4,
    /// A word in its owner's name.
    flow_owner = 0.6,
    /// A word in its path.
    flow_path = 0.4,
    /// How well the first function matches the question's opening.
    flow_start = 0.5,
    /// How well the last matches its end.
    flow_end = 0.6,
    /// How well each function on the way matches.
    flow_along = 0.1,
    /// What each function that a further branch adds costs.
    flow_branch = 0.02,
    /// What a further branch keeps of the worth of the words that the ends so far have.
    flow_repeat = 0.7,
}
