//! Errors. Code that handles one looks at its [`Code`] and [`Reason`], never at its message.

use std::fmt;

use crate::Error;

/// An enum whose values travel as strings, so that a release can read a newer one's errors.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($(#[$about:meta])* $value:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type { $($(#[$about])* $value,)* }

        impl $type {
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$value => $name,)* }
            }

            fn parse(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$value),)* _ => None }
            }
        }
    };
}

named! {
    /// What went wrong. The names are public, and never change.
    Code {
        /// A code that this release doesn't know.
        Unknown = "UNKNOWN",

        // The request and its caller.
        InvalidRequest = "INVALID_REQUEST",
        InvalidArgument = "INVALID_ARGUMENT",
        TooLarge = "TOO_LARGE",
        NotFound = "NOT_FOUND",
        UnknownDomain = "UNKNOWN_DOMAIN",
        UnknownModel = "UNKNOWN_MODEL",
        UnknownCommit = "UNKNOWN_COMMIT",
        Unauthenticated = "UNAUTHENTICATED",
        SignInFailed = "SIGN_IN_FAILED",
        NotAdmitted = "NOT_ADMITTED",
        GroupsUnknown = "GROUPS_UNKNOWN",
        Forbidden = "FORBIDDEN",
        RateLimit = "RATE_LIMIT",
        TokenLimit = "TOKEN_LIMIT",
        StorageLimit = "STORAGE_LIMIT",
        TooMuchFeedback = "TOO_MUCH_FEEDBACK",
        HistoryOff = "HISTORY_OFF",

        // Plumbline itself.
        Unavailable = "UNAVAILABLE",
        Overloaded = "OVERLOADED",
        StorageFull = "STORAGE_FULL",
        NewerFormat = "NEWER_FORMAT",
        Timeout = "TIMEOUT",
        Cancelled = "CANCELLED",
        DeadLetter = "DEAD_LETTER",
        NotRetryable = "NOT_RETRYABLE",

        // Answering a question.
        NotAnsweredYet = "NOT_ANSWERED_YET",
        NoDomain = "NO_DOMAIN",
        ModelFailed = "MODEL_FAILED",
        ConsultFailed = "CONSULT_FAILED",
        LimitReached = "LIMIT_REACHED",
        NoReceipt = "NO_RECEIPT",
        InvalidMetricQuery = "INVALID_METRIC_QUERY",
        NoReliableFigure = "NO_RELIABLE_FIGURE",
        Quarantined = "QUARANTINED",
        InvalidExpression = "INVALID_EXPRESSION",
        ConstantNotAllowed = "CONSTANT_NOT_ALLOWED",
        ResultTruncated = "RESULT_TRUNCATED",
        Truncated = "TRUNCATED",

        // The SQL guard and the databases.
        NotARead = "NOT_A_READ",
        MultipleStatements = "MULTIPLE_STATEMENTS",
        SettingsNotAllowed = "SETTINGS_NOT_ALLOWED",
        OutsideSource = "OUTSIDE_SOURCE",
        SyntaxError = "SYNTAX_ERROR",
        SqlTooLarge = "SQL_TOO_LARGE",
        TableNotAllowed = "TABLE_NOT_ALLOWED",
        UnknownHost = "UNKNOWN_HOST",
        AccessDenied = "ACCESS_DENIED",
        ScanBudget = "SCAN_BUDGET",
        SqlError = "SQL_ERROR",
        RowTooLarge = "ROW_TOO_LARGE",
        SourceUnavailable = "SOURCE_UNAVAILABLE",

        // Tools, actions and source code.
        UnknownTool = "UNKNOWN_TOOL",
        BadArguments = "BAD_ARGUMENTS",
        NeedsConfirmation = "NEEDS_CONFIRMATION",
        Expired = "EXPIRED",
        Interrupted = "INTERRUPTED",
        PathNotAllowed = "PATH_NOT_ALLOWED",
        NotAFile = "NOT_A_FILE",

        // Contexts and proposals.
        InvalidContext = "INVALID_CONTEXT",
        WrongStatus = "WRONG_STATUS",
        GateFailed = "GATE_FAILED",
        BranchChanged = "BRANCH_CHANGED",
        MergeRefused = "MERGE_REFUSED",

        // Saved questions.
        InvalidSchedule = "INVALID_SCHEDULE",
        Changed = "CHANGED",
        TooManySaved = "TOO_MANY_SAVED",
        Running = "RUNNING",
        SaverUnknown = "SAVER_UNKNOWN",
        Declined = "DECLINED",
        NotGoverned = "NOT_GOVERNED",
        ThresholdUnusable = "THRESHOLD_UNUSABLE",
        ChannelNotListed = "CHANNEL_NOT_LISTED",
        WebhookNotListed = "WEBHOOK_NOT_LISTED",
        PostDelayed = "POST_DELAYED",
        PostFailed = "POST_FAILED",
    }
}

named! {
    /// A finer cause of a database's error, which is decided once, where the error arrives.
    Reason {
        /// A password or a certificate was refused, so trying again won't help.
        Misconfigured = "MISCONFIGURED",
        /// The server is overloaded, or a part of it is out of reach.
        Transient = "TRANSIENT",
        /// ClickHouse has no Keeper or ZooKeeper, or can't reach it.
        NoKeeper = "NO_KEEPER",
        DiskFull = "DISK_FULL",
        ReadOnlyTable = "READ_ONLY_TABLE",
        /// The server's configuration lacks the section that the statement needs.
        NotConfigured = "NOT_CONFIGURED",
        /// A proxy dropped settings that were sent with the query.
        SettingsDropped = "SETTINGS_DROPPED",
        /// A role doesn't exist, or isn't granted to the user.
        UnusableRole = "UNUSABLE_ROLE",
        /// ClickHouse has not granted the user a right that the statement needs.
        NotGranted = "NOT_GRANTED",
        /// The same for the system tables that a diagnosis reads.
        SystemNotGranted = "SYSTEM_NOT_GRANTED",
        UnknownDatabase = "UNKNOWN_DATABASE",
        UnknownTable = "UNKNOWN_TABLE",
        /// A table that was to be described doesn't exist, or isn't granted to the user.
        NoVisibleColumns = "NO_VISIBLE_COLUMNS",
        UnknownColumn = "UNKNOWN_COLUMN",
        ColumnNotInBlock = "COLUMN_NOT_IN_BLOCK",
        UnknownFunction = "UNKNOWN_FUNCTION",
        NoSuchFile = "NO_SUCH_FILE",
        /// A column is neither aggregated nor in `GROUP BY`.
        NotAggregated = "NOT_AGGREGATED",
        MisplacedAggregate = "MISPLACED_AGGREGATE",
        FinalNotSupported = "FINAL_NOT_SUPPORTED",
        /// The statement stopped itself with `throwIf`.
        ThrowIf = "THROW_IF",
    }
}

impl Reason {
    /// The reason for one of ClickHouse's error numbers. Its `errorCodeToName` gives their names.
    pub fn of_clickhouse(number: u32) -> Option<Self> {
        Some(match number {
            10 => Self::ColumnNotInBlock,
            46 => Self::UnknownFunction,
            47 => Self::UnknownColumn,
            60 => Self::UnknownTable,
            81 => Self::UnknownDatabase,
            107 => Self::NoSuchFile,
            139 => Self::NotConfigured,
            181 => Self::FinalNotSupported,
            184 => Self::MisplacedAggregate,
            192..=195 | 516 => Self::Misconfigured,
            215 => Self::NotAggregated,
            225 | 999 => Self::NoKeeper,
            242 | 774 => Self::ReadOnlyTable,
            243 => Self::DiskFull,
            395 => Self::ThrowIf,
            497 => Self::NotGranted,
            511 | 512 => Self::UnusableRole,
            // Short of memory, files, threads or quota.
            76 | 173 | 201 | 241 | 396 | 439 | 745 => Self::Transient,
            // Another server or an object store is out of reach.
            32 | 198 | 279 | 369 | 499 | 500 | 519 | 614 => Self::Transient,
            // Interrupted, or an exception of a library that ClickHouse uses.
            236 | 473 | 733 | 1000 | 1001 => Self::Transient,
            _ => return None,
        })
    }

    /// Whether the same statement may succeed later.
    pub fn is_transient(self) -> bool {
        matches!(self, Self::Transient | Self::NoKeeper | Self::DiskFull)
    }
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code: code.as_str().to_owned(), message: message.into(), ..Self::default() }
    }

    pub fn code(&self) -> Code {
        Code::from(self.code.as_str())
    }

    pub fn due_to(self, reason: impl Into<Option<Reason>>) -> Self {
        Self { reason: reason.into().map(|reason| reason.as_str().to_owned()), ..self }
    }

    pub fn why(&self) -> Option<Reason> {
        Reason::parse(self.reason.as_deref()?)
    }
}

impl From<&str> for Code {
    fn from(name: &str) -> Self {
        Self::parse(name).unwrap_or(Self::Unknown)
    }
}

/// Lets the wire field be compared directly, as in `error.code == Code::Timeout`.
impl PartialEq<Code> for String {
    fn eq(&self, code: &Code) -> bool {
        self == code.as_str()
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code, self.message)
    }
}

impl std::error::Error for Error {}
