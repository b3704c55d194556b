//! What the context calls things, so that an answer can't give a result a name that it didn't earn.

/// The context's words for what one statement did and didn't compute.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// The declared values, groups and segments of the tables that it read.
    pub subsets: Vec<Subset>,
    /// For a compiled query: its own metrics, and the others of its domain.
    pub metrics: Vec<MetricNames>,
    /// What owners wrote of its tables and metrics, whose words are all fair to use.
    pub descriptions: Vec<String>,
    /// It read snapshots, so a period's figure is also that of the period's last day.
    pub is_state: bool,
}

/// Some of a table's rows.
#[derive(Clone, Debug)]
pub struct Subset {
    /// The stored value or the name, and then the other words for it.
    pub names: Vec<String>,
    pub treatment: Treatment,
}

/// What a statement did with a subset's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// It counted them with all others.
    Ignored,
    Kept,
    LeftOut,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct MetricNames {
    /// The name, which is also its column's, and then its label and synonyms.
    pub names: Vec<String>,
    pub is_queried: bool,
    pub is_count: bool,
    pub unit: Option<String>,
}
