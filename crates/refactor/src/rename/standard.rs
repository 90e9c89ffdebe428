//! The members of the standard types of Python, JavaScript and Go, which a project's classes meet or derive from.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::words::is_in;

/// All that a JavaScript class inherits from `Array`, `Map` or `Set`.
const OF_COLLECTIONS: &str = "\
    add at clear concat copyWithin delete difference entries every fill filter find findIndex findLast findLastIndex flat \
    flatMap forEach from fromAsync get getOrInsert getOrInsertComputed groupBy has includes indexOf intersection isArray \
    isDisjointFrom isSubsetOf isSupersetOf join keys lastIndexOf length map of pop push reduce reduceRight reverse set \
    shift size slice some sort splice symmetricDifference toLocaleString toReversed toSorted toSpliced union unshift \
    values with";

/// The members of JavaScript's strings, numbers, functions and promises.
const OF_PRIMITIVES: &str = "\
    apply arguments at bind call caller catch charAt charCodeAt codePointAt concat endsWith finally includes indexOf \
    isWellFormed lastIndexOf length localeCompare match matchAll name normalize padEnd padStart repeat replace replaceAll \
    search slice split startsWith substr substring then toExponential toFixed toLocaleLowerCase toLocaleString \
    toLocaleUpperCase toLowerCase toPrecision toString toUpperCase toWellFormed trim trimEnd trimLeft trimRight \
    trimStart valueOf";

/// The members of Python's strings, numbers and containers.
const OF_PYTHON: &str = "\
    add append as_integer_ratio bit_count bit_length capitalize casefold center clear conjugate copy count decode \
    denominator difference difference_update discard encode endswith expandtabs extend find format format_map \
    from_bytes fromhex fromkeys get hex imag index insert intersection intersection_update is_integer isalnum \
    isalpha isascii isdecimal isdigit isdisjoint isidentifier islower isnumeric isprintable isspace issubset \
    issuperset istitle isupper items join keys ljust lower lstrip maketrans numerator partition pop popitem real \
    remove removeprefix removesuffix replace reverse rfind rindex rjust rpartition rsplit rstrip setdefault sort \
    split splitlines startswith strip swapcase symmetric_difference symmetric_difference_update title to_bytes \
    translate union update upper values zfill appendleft default_factory extendleft maxlen move_to_end popleft rotate \
    from_number _from_iterable _hash";

const OF_DATES: &str = "\
    astimezone combine ctime date day days dst fold fromisocalendar fromisoformat fromordinal fromtimestamp hour \
    isocalendar isoformat isoweekday max microsecond microseconds min minute month now replace resolution second seconds \
    strftime strptime time timestamp timetuple timetz today toordinal total_seconds tzinfo tzname utcfromtimestamp utcnow \
    utcoffset utctimetuple weekday year";

/// Those of the web's and Node's, and of the namesakes in Angular and VS Code.
const OF_EMITTERS: &str = "\
    addEventListener dispatchEvent removeEventListener when addListener emit eventNames getMaxListeners listenerCount \
    listeners off on once prependListener prependOnceListener rawListeners removeAllListeners removeListener \
    setMaxListeners domain _events _eventsCount _maxListeners asObservable closed complete error forEach hasError \
    isStopped lift next observed observers pipe subscribe thrownError toPromise unsubscribe dispose event fire";

/// Family, types, and lists that hold all their members.
const TYPES: [(&str, &str, &[&str]); 10] = [
    (
        "go",
        "http.Handler http.ResponseWriter sync.Mutex sync.RWMutex sync.Locker fmt.Stringer error io.Closer io.ReadCloser \
         io.WriteCloser",
        &[
            "ServeHTTP Header Write WriteHeader Lock Unlock TryLock RLock RUnlock TryRLock RLocker String Error Close Read",
        ],
    ),
    ("javascript", "Array Map Set", &[OF_COLLECTIONS]),
    ("javascript", "string number boolean bigint symbol Function Iterable", &[OF_PRIMITIVES, OF_COLLECTIONS]),
    (
        "javascript",
        "Promise PromiseLike",
        &["then catch finally all allSettled any race reject resolve try withResolvers"],
    ),
    (
        "javascript",
        "TypeError RangeError SyntaxError",
        &["name message stack cause captureStackTrace prepareStackTrace stackTraceLimit"],
    ),
    ("javascript", "EventTarget EventEmitter", &[OF_EMITTERS]),
    (
        "python",
        "str bytes int float bool list dict set frozenset tuple deque defaultdict OrderedDict List Dict Set Tuple Sequence \
         MutableSequence Mapping MutableMapping AbstractSet MutableSet Collection Iterable Iterator Sized Function",
        &[OF_PYTHON],
    ),
    ("python", "date datetime time timedelta", &[OF_DATES]),
    (
        "python",
        "Enum IntEnum StrEnum Flag IntFlag",
        &[OF_PYTHON, "name value _name_ _value_ _missing_ _ignore_ _order_ _generate_next_value_ _numeric_repr_"],
    ),
    (
        "python",
        "BaseException Exception ValueError RuntimeError TypeError KeyError IndexError LookupError AttributeError ArithmeticError AssertionError NotImplementedError \
         OSError IOError EOFError Warning UserWarning DeprecationWarning RuntimeWarning",
        &["args add_note with_traceback name obj errno strerror filename filename2 winerror characters_written"],
    ),
];

/// Whether a standard type may have a member. `None` for any other type.
pub fn has_member(family: &str, owner: &str, name: &str) -> Option<bool> {
    let members = TYPES.iter().find(|it| it.0 == family && is_in(it.1, owner)).map(|it| it.2);
    members.map(|lists| lists.iter().any(|list| is_in(list, name))).or((owner == "null").then_some(false))
}

/// A line for each standard module: its name, its functions and the members of its classes.
const PYTHON_MEMBERS: &str = include_str!("../../data/python_members.txt");

/// The starts and ends of the methods that standard classes find by a name that they put together.
const DISPATCHED: (&[&str], &[&str]) = (
    &["visit_", "do_", "help_", "complete_", "repr_", "http_", "https_", "export_"],
    &["_open", "_request", "_response"],
);

/// Whether anything in Python's standard library is known to have a member.
pub fn is_python_member(name: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| PYTHON_MEMBERS.split_ascii_whitespace().collect());
    ALL.contains(name)
}

/// The same for one module. `None` for one that is not listed.
pub fn is_member_in(module: &str, name: &str) -> Option<bool> {
    PYTHON_MEMBERS.lines().find_map(|line| line.strip_prefix(module)?.strip_prefix(' ')).map(|it| is_in(it, name))
}

/// Whether a class of a standard module of Python may use this member of its subclass.
pub fn may_call_by_name(module: &str, name: &str) -> bool {
    is_member_in(module, name) != Some(false)
        || DISPATCHED.0.iter().any(|it| name.starts_with(it))
        || DISPATCHED.1.iter().any(|it| name.ends_with(it))
}
