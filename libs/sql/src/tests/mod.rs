//! The ClickHouse guard needs a server's parser, so its cases are in `plumbline-warehouse`.

mod constants;
mod offline;
mod postgres;
mod robustness;
