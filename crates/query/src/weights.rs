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
    piece = 0.85,

    /// BM25's `k1` for a file.
    file_saturation = 2.0,
    /// BM25's `b` for a file.
    file_length = 0.5,
    /// A word that is in a file's path.
    file_path = 1.0,
    /// The share of a module's name that the question has.
    module = 0.15,
    /// Each doubling of a file's size.
    file_size = 0.01,

    /// BM25's `k1` for a symbol.
    saturation = 1.2,
    /// BM25's `b` for a symbol.
    length = 0.7,
    /// How many occurrences a word of a symbol's name counts as.
    name = 4.0,
    /// The same for its owner's name.
    owner = 2.0,
    /// The same for its path.
    path = 2.5,

    /// The file's score, against the symbol's own. Both are scaled so that the best is 1.
    file = 0.5,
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
    /// The same from a test that uses it.
    from_test = 0.2,
    /// A file that was just edited.
    recent = 0.15,
    /// A file that feedback has called right, by the logarithm of how often. Only tuning turns it on.
    proven = 0.0,
    /// A file that feedback has called right for the same question. Only tuning turns it on.
    precedent = 0.0,
    /// The symbol whose embedding is nearest to the question's.
    similar = 0.3,
    /// Each doubling of the symbol's users.
    central = 0.01,
    /// Each doubling of its lines, since more code has more to go wrong.
    size = 0.03,
    /// A type, against a function.
    type_symbol = 0.85,
    /// A variable, a prototype or a file's top level, against a function.
    minor_symbol = 0.85,
    /// Tests and examples, unless the question asks for them.
    test = 0.3,
    /// Generated and copied code.
    secondary = 0.5,

    /// The drop in score that makes a symbol `e` times less likely.
    spread = 0.17,
    /// A symbol this much less likely than the best is not worth reading, however much room is left.
    least_likelihood = 0.001,
    /// The same drop when symbols are summed to order files.
    file_spread = 0.14,
    /// The most lines of the best symbol.
    best_lines = 60.0,
    /// The most lines of the least likely one.
    least_lines = 12.0,
    /// The power of likelihood that moves between those two.
    lines_power = 0.55,
    /// What a line without any of the question's words is worth, against the mean of those with some.
    quiet_line = 0.1,
    /// What a line keeps of its neighbour's worth.
    line_decay = 0.63,

    /// How many functions a flow's search reaches from all its starts together.
    most_reached = 400.0,
    /// How many it reaches backwards from the likely ends.
    most_upstream = 150.0,
    /// The cost of a certain call in a flow. A path's worth is about 1 if it covers the whole question.
    hop = 0.02,
    /// A step to an override, in certain calls.
    hop_dispatch = 1.2,
    /// A call known only by name.
    hop_possible = 1.5,
    /// A function passed on, or a member that the language calls.
    hop_indirect = 1.5,
    /// A step from the writer of a field to a reader.
    hop_shared = 11.0,
    /// A step from the call of a stored function to where it is stored.
    hop_stored = 3.0,
    /// Each doubling of the targets that a step could have.
    hop_choice = 0.5,
    /// Each doubling of a function's callers: a helper that everything calls is seldom the way.
    hop_hub = 0.3,
    /// A step into another folder.
    hop_away = 0.3,
    /// How much cheaper a step is to a function that matches the question.
    hop_relevant = 3.0,
    /// The same for one that leads to a likely end.
    hop_toward = 2.0,
    /// A word in a function's body, against one in its name.
    flow_body = 0.6,
    /// A word in its owner's name.
    flow_owner = 0.6,
    /// A word in its path.
    flow_path = 0.4,
    /// A word in its file's name.
    flow_module = 0.6,
    /// A start that the question names.
    flow_named = 0.5,
    /// A plain word as that name, against code.
    start_plain = 0.4,
    /// How well a start matches the whole question, against its opening.
    start_overall = 0.3,
    /// A start that leads to a likely end.
    start_toward = 0.15,
    /// A start that ranks well for the whole question.
    start_ranked = 0.15,
    /// A start that is exported.
    start_exported = 0.03,
    /// Each doubling of a start's users.
    start_central = 0.015,
    /// Each doubling of its lines.
    start_size = 0.015,
    /// How well a path's first function fits.
    flow_start = 0.6,
    /// How well its last matches the question's end.
    flow_end = 0.8,
    /// The share of the question's words that its functions have between them.
    flow_covered = 0.45,
    /// How well each function on the way matches.
    flow_along = 0.1,
    /// How well each ranks for the whole question.
    flow_ranked = 0.15,
    /// The most that those two add up to, so that a detour does not pay.
    flow_along_most = 0.5,
    /// What its steps cost beyond that of certain calls.
    flow_doubt = 0.02,
    /// What each function that a further branch adds costs.
    flow_branch = 0.015,
    /// What a word loses of its worth for further branches once an end has it.
    flow_repeat_decay = 0.3,
    /// The most new functions in another way between the best path's ends.
    flow_other_way = 4.0,
    /// The least share of the question that the end of a branch must match.
    flow_least_match = 0.12,
    /// How much worse than the best path a branch may be.
    flow_floor = 0.5,
}
